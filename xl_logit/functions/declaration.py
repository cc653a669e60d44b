"""The one declaration of a worksheet function, from which every host's binding is derived."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, cast, get_args, get_type_hints

import xlwings

from xl_logit.errors import LogitError
from xl_logit.functions.returned import failure, in_a_formula

CATEGORY = "Logistic regression"
_RESERVED_IN_VBA = {"event", "scale"}

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Argument:
    name: str
    help: str
    optional: bool

    @property
    def vba_name(self) -> str:
        return f"{self.name}_" if self.name in _RESERVED_IN_VBA else self.name


@dataclass(frozen=True)
class Declaration:
    """`help` fits Excel's function wizard; `details` and `example` go to the reference page."""

    name: str
    help: str
    details: str
    example: str
    arguments: tuple[Argument, ...]
    call: Callable[..., Any]

    @property
    def signature(self) -> str:
        names = (f"[{a.name}]" if a.optional else a.name for a in self.arguments)
        return f"{self.name}({', '.join(names)})"


def described(help_text: str) -> dict[str, object]:
    """An argument's annotation: its help, and how xlwings Lite is to read it.

    By default it cannot tell a row from a column, nor an error cell from a blank.
    """
    return {"doc": help_text, "ndim": 2, "err_to_str": True}


def worksheet_function(example: str) -> Callable[[Function], Function]:
    """Declare a function. Its docstring's first paragraph is its help, and the rest its details."""

    def declare(function: Function) -> Function:
        @wraps(function)
        def guarded(*arguments: Any, **keywords: Any) -> Any:
            try:
                return function(*arguments, **keywords)
            except LogitError as error:
                return failure(error.worded(in_a_formula))

        summary, _, details = inspect.cleandoc(function.__doc__ or "").partition("\n\n")
        guarded.__doc__ = " ".join(summary.split())
        declaration = Declaration(
            function.__name__, guarded.__doc__, details, example, _arguments(function), guarded
        )
        vars(guarded)["declaration"] = declaration
        xlwings.func(category=CATEGORY)(guarded)
        _suit_classic_xlwings(guarded, declaration)
        return cast(Function, guarded)

    return declare


def _arguments(function: Callable[..., Any]) -> tuple[Argument, ...]:
    hints = get_type_hints(function, include_extras=True)
    return tuple(
        Argument(name, get_args(hints[name])[1]["doc"], parameter.default is not parameter.empty)
        for name, parameter in inspect.signature(function).parameters.items()
    )


def _suit_classic_xlwings(function: Callable[..., Any], declaration: Declaration) -> None:
    """For those who use xlwings' own Import Functions. Only classic xlwings has the key "vba"."""
    registered = vars(function).get("__xlfunc__", {}).get("argmap", {})
    for argument in declaration.arguments:
        if "vba" in (entry := registered.get(argument.name, {})):
            entry["name"] = argument.vba_name
            # Its converter visits every cell in Python, which takes longer than a fit.
            entry["options"]["convert"] = "raw"
