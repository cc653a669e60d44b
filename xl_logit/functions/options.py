"""Reads the argument `options`: names and values of the options that have no argument."""

import math
from typing import Any

from xl_logit.errors import OptionError
from xl_logit.functions.arguments import number, pairs
from xl_logit.options import Options, declared
from xl_logit.reading.cells import key_of, label_of
from xl_logit.wording import quote, suggestion

OPTIONS = {name: option for name, option in declared(Options).items() if option.argument is None}


def read_options(options: Any) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for typed, value in pairs("options", options, lambda label: _name(label) in OPTIONS):
        name = _name(typed)
        if name == "option":  # A header row.
            continue
        if name not in OPTIONS:
            raise OptionError(f"There is no option {quote(typed)}. {suggestion(name, OPTIONS)}")
        option = OPTIONS[name]
        if value is None:
            continue
        if option.kind is list:
            settings.setdefault(name, []).append(label_of(value))
        elif name in settings:
            raise OptionError(f"The option {name} is given twice. Keep one.")
        elif option.kind is float:
            settings[name] = number(name, value, math.nan)
        else:
            settings[name] = key_of(label_of(value)) if option.choices else label_of(value)
    return settings


def _name(label: str) -> str:
    """As in Python, though it may be typed as on the command line or with spaces."""
    return "_".join(key_of(label).replace("-", " ").split())
