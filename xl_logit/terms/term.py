"""A term: "Intercept", or the names of its parts joined by colons."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from xl_logit.errors import LimitError, OptionError
from xl_logit.reading.cells import key_of
from xl_logit.terms.arithmetic import parse_arguments
from xl_logit.terms.calls import CALLS, STRETCHES, part_for
from xl_logit.terms.parts import KINDS, Part, Plain
from xl_logit.terms.spelling import unquoted
from xl_logit.wording import quote

_INTERCEPT_NAMES = frozenset({"intercept", "(intercept)"})
_LONGEST_NAME = 5_000
_END = r"\s*+(?::(?=.)|\Z)"
_PATTERNS = {kind: re.compile(rf"\s*+{kind.PATTERN}{_END}", re.DOTALL) for kind in KINDS}
_CALL = re.compile(
    rf"\s*+(({'|'.join(CALLS)})\(((?:`[^`]*`|[^:\[`])+)\)(\[[^\]]*\])?){_END}", re.DOTALL
)
# Whether a table has a column of this name.
IsColumn = Callable[[str], bool]


@dataclass(frozen=True)
class Term:
    """A product of parts. The intercept has none."""

    parts: tuple[Part, ...] = ()

    @property
    def name(self) -> str:
        return ":".join(part.name for part in self.parts) or "Intercept"

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.column for part in self.parts))

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in self.parts for name in part.sources))

    def within(self, other: "Term") -> bool:
        """Whether `other` is an interaction that contains this term."""
        return set(self.parts) < set(other.parts)


INTERCEPT = Term()


def any_name(name: str) -> bool:
    """For a model from before terms held arithmetic: its log(a - b) is of the column a - b."""
    return True


def parse_term(name: str, is_column: IsColumn = lambda name: False) -> Term:
    """The inverse of `Term.name`. `is_column` settles whether log(a/b) has one column or two."""
    text = name.strip()
    if key_of(text) in _INTERCEPT_NAMES:
        return INTERCEPT
    if len(text) > _LONGEST_NAME:
        raise LimitError(
            f"The name of the term {quote(name)} is over {_LONGEST_NAME:,} characters."
        )
    parts: list[Part] = []
    position = 0
    while position < len(text) or not parts:
        simple, found = _simple(text, position), None
        if not (simple and is_column(simple[0].column)):
            found = _calculated(text, position, is_column, simple[0] if simple else None)
        if not (found := found or simple):
            raise OptionError(
                f"{quote(name)} is not a term. Write terms like Intercept, age, plan[Gold], "
                "age:plan[Gold], log(income) or I(age^2)."
            )
        parts.append(found[0])
        position = found[1]
    return Term(tuple(parts))


def _simple(text: str, position: int) -> tuple[Part, int] | None:
    """The part of one column that starts here, and where it ends."""
    for kind, pattern in _PATTERNS.items():
        if match := pattern.match(text, position):
            return kind.parsed(unquoted(match[1]), *match.groups()[1:]), match.end()
    return None


def _calculated(
    text: str, position: int, is_column: IsColumn, rival: Part | None
) -> tuple[Part, int] | None:
    """Against a `rival` reading, arithmetic must be spelt as we spell it, or name known columns."""
    if not (match := _CALL.match(text, position)):
        return None
    whole, function, inside, span = match.groups()
    try:
        part = part_for(function, parse_arguments(inside))
    except (OptionError, LimitError):
        return None
    if span or function in STRETCHES:
        stretch = _simple(f"{function}(x){span or ''}", 0)
        if not stretch or type(stretch[0]) is not STRETCHES.get(function) or "," in _bare(inside):
            return None
        part = stretch[0].of_subject(part.expression)
    unrivalled = rival is None or isinstance(rival, Plain)
    wins = unrivalled or part.name == whole or all(map(is_column, part.sources))
    return (part, match.end()) if wins else None


def _bare(text: str) -> str:
    return re.sub("`[^`]*`", "", text)
