"""Gives a Python function the declared options as its keywords."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from xl_logit.options import declared

Function = TypeVar("Function", bound=Callable[..., Any])


def with_keywords(*groups: type) -> Callable[[Function], Function]:
    """Shows the groups' options in place of `**keywords`, for help() and for editors."""

    def describe(function: Function) -> Function:
        *own, _ = inspect.signature(function).parameters.values()
        options = {name: option for group in groups for name, option in declared(group).items()}
        offered = {n: p for group in groups for n, p in inspect.signature(group).parameters.items()}
        keywords = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=offered[name].default)
            for name in options
            if name not in {parameter.name for parameter in own}
        ]
        vars(function)["__signature__"] = inspect.signature(function).replace(
            parameters=[*own, *keywords]
        )
        lines = (f"{name}: {option.help}" for name, option in options.items())
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", *lines])
        return function

    return describe
