"""A category's cell looked up among its levels, in as few characters as will do.

The labels stand in one text, in lower case and divided by a capital, which the cell's own lower
case cannot hold. FIND gives a label's position there, and knows no wildcards.
"""

import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from xl_logit.exporting.spellings import Spellings, typed
from xl_logit.reading.cells import BLANK_LEVEL, NO, POOLED_LEVEL, YES, key_of, label_of
from xl_logit.reading.numbers import parse_number
from xl_logit.workbooks.kit import literal

USUAL_BLANKS = ("", "na", "n/a", "null", "?", "-")
# Adding it gives an error. Not every program takes #N/A in an array.
_NO_SCORE = '"none"'
_DIVIDER = "X"


@dataclass(frozen=True)
class LevelCell:
    """Unless it is `thorough`, it knows only the usual blanks, and declines any new label."""

    cell: str
    spellings: Spellings
    thorough: bool

    def lookup(self, values: Sequence[str]) -> str:
        """The entry of `values` for the cell's level, or else an error."""
        labels: dict[str, list[str]] = {}
        for form, place in self._places.items():
            labels.setdefault(values[place] if place >= 0 else _NO_SCORE, []).append(form)
        starts, listed = [], ""
        for forms in labels.values():
            # Some versions count an emoji as two characters. With this gap, either count will do.
            if extra := sum(each > "\uffff" for each in listed):
                listed += _DIVIDER + " " * extra
            starts.append(str(len(listed) + 1))
            listed += _divided(forms)
        position = f"FIND({self._key},{literal(listed + _DIVIDER)})"
        found = list(labels)
        if self._pools:
            position = f"IFERROR({position},0*{self._surely_new})"
            starts, found = ["0", *starts], [values[self.spellings.read.pooled_place], *found]
        return f"LOOKUP({position},{array(starts)},{array(found)})"

    def is_among(self, places: frozenset[int]) -> str:
        """TRUE or FALSE, for a cell that `lookup` accepts."""
        by_others = self._pools and self.spellings.read.pooled_place in places
        forms = [f for f, at in self._places.items() if at >= 0 and (at in places) != by_others]
        if len(forms) == 1 and not self.spellings.cased and forms[0].isascii():
            return f"(TRIM({self.cell}){'<>' if by_others else '='}{literal(forms[0])})"
        found = f"FIND({self._key},{literal(_divided(forms) + _DIVIDER)})"
        return f"{'ISERR' if by_others else 'ISNUMBER'}({found})"

    @property
    def _pools(self) -> bool:
        """A new answer may be yes or no in another language, and those are too many to list."""
        spellings = self.spellings
        return self.thorough and spellings.pools and not (spellings.cased or spellings.answers)

    @property
    def _key(self) -> str:
        text = f"TRIM({self.cell})"
        folded = f"LOWER({text})"
        if self.spellings.cased:
            folded = f'SUBSTITUTE(SUBSTITUTE({text},"~","~~"),"{_DIVIDER}","~x")'
        return f'"{_DIVIDER}"&{folded}&"{_DIVIDER}"'

    @cached_property
    def _places(self) -> dict[str, int]:
        spellings = self.spellings
        levels = [x for x in spellings.read.levels if x not in (BLANK_LEVEL, POOLED_LEVEL)]
        answers = [word for word in spellings.answers if word in YES | NO]
        blanks = [*spellings.blanks, BLANK_LEVEL] if self.thorough else USUAL_BLANKS
        labels = typed([*levels, *map(label_of, spellings.numbers), *answers, *blanks])
        if spellings.cased:
            forms = {x.replace("~", "~~").replace(_DIVIDER, "~x"): x for x in labels}
        else:
            # A cell in capitals may lower to another form than the label does, as Σ does.
            forms = {form: x for x in labels for form in (x.lower(), key_of(x))}
        places = {form: spellings.place(label) for form, label in forms.items()}
        return {
            form: place
            for form, place in places.items()
            if place >= 0 or (self._pools and form and set(form) <= set(self._alphabet))
        }

    @cached_property
    def _alphabet(self) -> str:
        """A label of these characters alone has no other form that could be a level."""
        levels = self.spellings.read.levels
        own = {
            each for each in "".join(map(key_of, levels)) if each.isalpha() and each == each.lower()
        }
        digits = "" if self._has_numbers else string.digits
        return "".join(sorted({*string.ascii_lowercase, *digits, *" -_/&+", *own}))

    @property
    def _has_numbers(self) -> bool:
        return bool(self.spellings.numbers) or any(map(parse_number, self.spellings.read.levels))

    @property
    def _surely_new(self) -> str:
        """A number if the cell, which is not listed, is sure to be no level. Else an error."""
        cell = self.cell
        each = f"MID(LOWER({cell}),ROW(INDEX($A:$A,1):INDEX($A:$A,LEN({cell}))),1)"
        plain = f"SUMPRODUCT(FIND({each},{literal(self._alphabet)}))/LEN(TRIM({cell}))"
        return (
            f"IF(ISNUMBER({cell}),1/({cell}=INT({cell})),{plain})" if self._has_numbers else plain
        )


def array(entries: Sequence[str]) -> str:
    return f"{{{','.join(entries)}}}"


def _divided(forms: Sequence[str]) -> str:
    return "".join(_DIVIDER + form for form in forms)
