"""A sheet's cells as XML, streamed a few thousand rows at a time.

openpyxl cannot store a formula's value, and takes several times as long over a large sheet.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, repeat
from operator import attrgetter, itemgetter
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
from openpyxl.utils import get_column_letter

from xl_logit.coded import CACHED_ROWS, Coded, shortest, spelling
from xl_logit.workbooks.kit.cells import NOT_CACHED, ArrayFormula, Error, Formula
from xl_logit.workbooks.kit.references import can_be_shared, moved_down
from xl_logit.workbooks.kit.sheet import Sheet, Strip
from xl_logit.workbooks.kit.styles import Style

CELLS_AT_ONCE = 50_000
LONGEST_TEXT = 32_767
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_STARTS_A_FORMULA = ("=", "+", "-", "@", "'")


def xml_text(text: str) -> str:
    return escape(_NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text[:LONGEST_TEXT]))


@dataclass
class RowWriter:
    style_ids: dict[tuple[Style, bool], int]
    """By style, and by whether Excel must be told to keep the text as text when it is edited."""
    strings: dict[str, int] = field(default_factory=dict)
    text_cells: int = 0

    def rows(self, sheet: Sheet) -> Iterator[str]:
        """The contents of `sheetData`, in pieces."""
        self.text_cells += sum(map(_text_cells, sheet.strips))
        starting = defaultdict(list)
        edges = {edge for row in sheet.heights for edge in (row, row + 1)}
        number = 0  # as Excel does, shared formulas count from 0 in the order that they appear
        filled = (strip for strip in sheet.strips if len(strip.values))
        for strip in sorted(filled, key=attrgetter("top", "column")):
            starting[strip.top].append((strip.column, number, strip))
            number += _is_shared(strip)
            edges |= {strip.top, strip.top + len(strip.values)}
        active: list[tuple[int, int, Strip]] = []
        for top, end in pairwise(sorted(edges)):
            active = [item for item in active if item[2].top + len(item[2].values) > top]
            active = sorted(active + starting[top], key=itemgetter(0))
            for (column, _, _), (following, _, _) in pairwise(active):
                if column == following:
                    raise KeyError(f"{sheet.area(top, column)} is written twice")
            height = f' ht="{sheet.heights[top]}" customHeight="1"' if top in sheet.heights else ""
            if active or height:
                yield from self._band(active, range(top, end), height)

    def _band(
        self, strips: list[tuple[int, int, Strip]], rows: range, height: str
    ) -> Iterator[str]:
        """A row is its number joining fragments, one a cell, which avoids any loop over cells."""
        first, *afters = [*(f'<c r="{get_column_letter(at)}' for at, _, _ in strips), "</row>"]
        step = max(CELLS_AT_ONCE // (len(strips) + 1), 1)
        if not any(strip.formula for _, _, strip in strips):
            step = min(step, CACHED_ROWS)
        columns = [
            self._endings_of(strip, number, after, long=len(rows) > step)
            for (_, number, strip), after in zip(strips, afters, strict=True)
        ]
        for start in range(0, len(rows), step):
            some = rows[start : start + step]
            cells = [
                endings(slice(some.start - strip.top, some.stop - strip.top))
                for endings, (_, _, strip) in zip(columns, strips, strict=True)
            ]
            fragments = zip(repeat('<row r="'), repeat(f'"{height}>{first}'), *cells)
            yield "".join(map(str.join, map(str, some), fragments))

    def _endings_of(
        self, strip: Strip, number: int, after: str, *, long: bool
    ) -> Callable[[slice], list[str]]:
        """Gives some cells' XML, each from the end of its address to the next one's row number."""
        values = strip.values
        if strip.formula is None and (isinstance(values, Coded) or (long and _are_numbers(values))):
            return spelling(values, partial(self._spelt, strip, "", after))
        return partial(self._endings, strip, number, after)

    def _endings(self, strip: Strip, number: int, after: str, rows: slice) -> list[str]:
        values = strip.values[rows]
        if type(strip.formula) is Formula and not _is_shared(strip):
            texts = moved_down(strip.formula.text, range(rows.start, rows.stop))
            cells = zip(values, (f"<f>{xml_text(text)}</f>" for text in texts), strict=True)
            return [self._ending(strip, value, formula) + after for value, formula in cells]
        first, others = _formula_tags(strip, number)
        if _are_numbers(values) or isinstance(values, pd.Categorical):
            codes, distinct = pd.factorize(values, use_na_sentinel=False)
            endings = np.array(self._spelt(strip, others, after, distinct), object)[codes].tolist()
        else:
            endings = self._spelt(strip, others, after, values)
        if strip.formula and not rows.start:
            endings[0] = self._ending(strip, values[0], first) + after
            if isinstance(strip.formula, ArrayFormula) and strip.formula.spills:
                endings[0] = '" cm="1' + endings[0]
        return endings

    def _spelt(self, strip: Strip, formula: str, after: str, values: Any) -> list[str]:
        if not _are_numbers(values):
            return [self._ending(strip, value, formula) + after for value in values]
        opening, closing = (
            f'" s="{self.style_ids[strip.style, False]}">{formula}<v>',
            f"</v></c>{after}",
        )
        endings = [f"{opening}{value}{closing}" for value in shortest(values)]
        empty = self._ending(strip, None, formula) + after
        for place in np.flatnonzero(~np.isfinite(values)).tolist():
            endings[place] = empty
        return endings

    def _ending(self, strip: Strip, value: Any, formula: str) -> str:
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or (isinstance(value, float) and not math.isfinite(value)):
            value = strip.undefined
        is_result = strip.undefined is not None
        risky = isinstance(value, str) and not is_result and value.startswith(_STARTS_A_FORMULA)
        opening = f'" s="{self.style_ids[strip.style, risky]}"'
        if value is None or value is NOT_CACHED:
            return f"{opening}>{formula}<v></v></c>" if formula else f"{opening}/>"
        if isinstance(value, str) and is_result:
            kind, stored = ' t="str"', xml_text(value)
            if stored != stored.strip():
                return f'{opening}{kind}>{formula}<v xml:space="preserve">{stored}</v></c>'
        elif isinstance(value, str):
            kind, stored = ' t="s"', str(self.strings.setdefault(value, len(self.strings)))
        elif isinstance(value, bool):
            kind, stored = ' t="b"', str(int(value))
        elif isinstance(value, Error):
            kind, stored = ' t="e"', value.code
        else:
            kind, stored = "", repr(value if isinstance(value, int) else float(value))
        return f"{opening}{kind}>{formula}<v>{stored}</v></c>"

    def shared_strings(self) -> Iterator[str]:
        yield '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
        yield f' count="{self.text_cells}" uniqueCount="{len(self.strings)}">'
        for text in self.strings:
            yield f'<si><t xml:space="preserve">{xml_text(text)}</t></si>'
        yield "</sst>"


def _text_cells(strip: Strip) -> int:
    """How many of its cells hold a shared string."""
    values = strip.values
    if strip.undefined is not None or _are_numbers(values):
        return 0
    if isinstance(values, Coded):
        is_text = np.array([*(isinstance(value, str) for value in values.values), False])
        return int(np.count_nonzero(is_text[values.codes]))
    return sum(isinstance(value, str) for value in values)


def _are_numbers(values: Any) -> bool:
    return isinstance(values, np.ndarray) and values.dtype.kind in "fiu"


def _is_shared(strip: Strip) -> bool:
    formula = strip.formula
    return type(formula) is Formula and len(strip.values) > 1 and can_be_shared(formula.text)


def _formula_tags(strip: Strip, number: int) -> tuple[str, str]:
    """The element of an array or shared formula in its first cell, and in the cells below."""
    if strip.formula is None:
        return "", ""
    text = xml_text(strip.formula.text)
    if isinstance(strip.formula, ArrayFormula):
        return f'<f t="array" ref="{strip.covers}">{text}</f>', ""
    shared = f'<f t="shared" si="{number}"'
    return f'{shared} ref="{strip.covers}">{text}</f>', f"{shared}/>"
