"""A term: "Intercept", or the names of its parts joined by colons."""

import re
from dataclasses import dataclass

from xl_logit.errors import LimitError, OptionError
from xl_logit.reading.cells import key_of
from xl_logit.terms.parts import KINDS, Part, unquoted
from xl_logit.wording import quote

_INTERCEPT_NAMES = frozenset({"intercept", "(intercept)"})
_LONGEST_NAME = 5_000
_PATTERNS = {kind: re.compile(rf"\s*+{kind.PATTERN}\s*+(?::(?=.)|\Z)", re.DOTALL) for kind in KINDS}


@dataclass(frozen=True)
class Term:
    """A product of parts. The intercept has none."""

    parts: tuple[Part, ...] = ()

    @property
    def name(self) -> str:
        return ":".join(part.name for part in self.parts) or "Intercept"

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.column for part in self.parts))

    def within(self, other: "Term") -> bool:
        """Whether `other` is an interaction that contains this term."""
        return set(self.parts) < set(other.parts)


INTERCEPT = Term()


def parse_term(name: str) -> Term:
    """The inverse of `Term.name`."""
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
        for kind, pattern in _PATTERNS.items():
            if match := pattern.match(text, position):
                parts.append(kind.parsed(unquoted(match[1]), *match.groups()[1:]))
                position = match.end()
                break
        else:
            raise OptionError(
                f"{quote(name)} is not a term. Write terms like Intercept, age, plan[Gold], "
                "age:plan[Gold], log(income) or I(age^2)."
            )
    return Term(tuple(parts))
