"""Gives a command the declared options."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Annotated, Any

import typer

from xl_logit.options import Option, declared
from xl_logit.remedies import flag

_TYPED_AS: dict[type, Any] = {list: list[str], float: float, int: int}


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """A parameter whose type is a group, such as `Options`, stands for all of its options."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        for parameter, group in groups.items():
            given = {name: arguments.pop(name) for name in declared(group)}
            arguments[parameter] = group(**{n: v for n, v in given.items() if v is not None})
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
