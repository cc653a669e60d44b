"""Gives a command the declared options."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Annotated, Any, get_args

import typer

from xl_logit.options import Option, declared, taken
from xl_logit.remedies import flag

_TYPED_AS: dict[type, Any] = {list: list[str], float: float, int: int}


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """A parameter whose type is a group, such as `Options`, stands for all of its options.

    One of the type `Scaling | None` is None unless one of those is given.
    """
    own = inspect.signature(command).parameters
    kinds = {name: (get_args(p.annotation) or [p.annotation])[0] for name, p in own.items()}
    groups: dict[str, Any] = {name: kind for name, kind in kinds.items() if is_dataclass(kind)}

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        for parameter, group in groups.items():
            needed = own[parameter].annotation is group
            arguments[parameter] = taken(group, arguments) or (group() if needed else None)
        command(**arguments)

    parameters = [parameter for name, parameter in own.items() if name not in groups]
    parameters += [_parameter(o) for group in groups.values() for o in declared(group).values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _parameter(option: Option) -> inspect.Parameter:
    described = typer.Option(flag(option.name), help=option.help, metavar=option.metavar)
    hint: Any = Annotated[_TYPED_AS.get(option.kind, str) | None, described]
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint
    )
