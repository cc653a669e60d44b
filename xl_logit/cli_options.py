"""The model options that `fit` and `report` share, declared once."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer


def _option(kind: Any, metavar: str, description: str) -> Any:
    return Annotated[kind | None, typer.Option(help=description, metavar=metavar)]


Sheet = Annotated[
    str | None, typer.Option(metavar="NAME", help="Default: the first sheet with the columns.")
]
Decimal = Annotated[
    str | None, typer.Option(metavar=".|,", help="The decimal mark, if 1,234 reads two ways.")
]

_MODEL_OPTIONS = {
    "outcome": _option(str, "COL", "The column to predict. It must have two values."),
    "predictors": _option(list[str], "A,B", "Default: all but IDs, dates and free text."),
    "exclude": _option(list[str], "A,B", "Columns to leave out."),
    "formula": _option(str, "TEXT", 'The whole model, as in "Bad ~ Age * OtherCredit".'),
    "event": _option(str, "LEVEL", "The outcome's value to predict. Default: 1, TRUE or yes."),
    "reference": _option(list[str], "COL=LEVEL", "A category's baseline. Default: its commonest."),
    "categorical": _option(list[str], "A,B", "Columns of numbers to treat as labels."),
    "weights": _option(str, "COL", "How many cases each row stands for."),
    "trials": _option(str, "COL", "The trials of which the outcome counts the events."),
    "method": _option(str, "auto|ml|firth", "Default: auto, which is Firth's under separation."),
    "confidence": _option(float, "0.95", "The confidence level of all limits."),
    "intervals": _option(str, "wald|profile|robust", "The kind of limits. Default: wald."),
    "missing": _option(str, "drop|keep", "Rows with blank predictors. Default: drop."),
    "holdout": _option(str, "COL=VALUE", "Rows to test on and not fit. Also >=, >, <= and <."),
    "sheet": Sheet,
    "decimal": Decimal,
}


def with_model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command every model option, and hands them to it as one argument, `options`."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        from xl_logit.options import Options

        given = {name: arguments.pop(name) for name in _MODEL_OPTIONS}
        options = Options(**{name: value for name, value in given.items() if value is not None})
        command(options=options, **arguments)

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in _MODEL_OPTIONS.items()
    ]
    run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *shared]}
    return run
