"""Calls a worksheet function by name, for the hosts that xl-logit serves itself."""

from collections.abc import Sequence
from typing import Any

from xl_logit.functions.returned import Rows, failure
from xl_logit.udfs import FUNCTIONS


def call(name: str, arguments: Sequence[Any]) -> Rows:
    """Always a rectangle. A fault of ours goes to the cell too: a host has no console for it."""
    try:
        result = FUNCTIONS[name].call(*arguments)
    except Exception as error:
        return failure(f"xl-logit failed unexpectedly: {error!r}")
    return result if isinstance(result, list) else [[result]]
