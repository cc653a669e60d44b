"""The rows of a template, which formulas must rank without having seen them.

Band edges go at and just under 1,000 quantiles of all the probabilities and 1,000 of the rarer
class's. The AUC is therefore exact until both classes have over 1,000 rows.

The template defines `scored_extent` (the last row in use), `scored_ready` and `scored_notice`.
"""

from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.stats.ranking import rank
from xl_logit.stats.thresholds import ROUNDING
from xl_logit.workbooks.evaluation.bands import write_band_table
from xl_logit.workbooks.evaluation.judged_rows import LEFT_OUT, PREDICTED, JudgedRows
from xl_logit.workbooks.kit import (
    NOT_CACHED,
    Area,
    ArrayFormula,
    Formula,
    Page,
    Sheet,
    SheetColumn,
    either,
)
from xl_logit.workbooks.templates.tiers import Tier, corner, put_block, put_tiers
from xl_logit.workbooks.templates.workings import OverArrays, facts

QUANTILES = 1_000
UNUSED = 2
_SMALL_AT_ONCE = "_xlfn.AGGREGATE(15,6,"
_PREDICTED_COLUMN, _RARER_COLUMN, _SAMPLE_COLUMN, _BAND_COLUMN = 5, 6, 8, 14


@dataclass
class PastedRows(JudgedRows):
    """`actual` and `probability` are those of the example that the template is filled with."""

    actual: Flags
    probability: Floats
    event: str
    non_event: str
    cells: tuple[Area, Area]
    """Of the outcomes and the probabilities. Both are "" in a row that does not count."""
    caution: Formula
    """Shown at the top of each sheet once there are rows to judge."""
    fitted_here: bool = True
    scope: str = "These figures use every complete row on the sheet Data."

    ready = "scored_ready"
    summing = ArrayFormula

    def __post_init__(self) -> None:
        self.ranking = rank(self.actual, self.probability)
        self.notice = either(self.ready, True, self.caution, Formula("scored_notice", ""))

    def write_bands(self, sheet: Sheet, threshold: Formula) -> None:
        self._write_row_helpers(sheet, threshold)
        ordered = self._write_quantiles(Page(sheet, left=_SAMPLE_COLUMN))
        page = Page(sheet, left=_BAND_COLUMN)
        band = f"(ROW()-{page.row + 2})"  # under the header and the row for cases left out
        quantile = f"INDEX({ordered},INT(({band}+1)/2))"
        wanted = f"IF(MOD({band},2)=1,{quantile}*(1-1E-13)-1E-290,{quantile})"
        # Edges must rise strictly: LibreOffice gives a count to any one of several equal edges.
        edge = f"MAX([@rank_edges-1]*(1+1E-14)+1E-300,IF({band}=0,-0.25,{wanted}))"
        write_band_table(page, self, Formula(edge, (NOT_CACHED,) * (2 * len(ordered) + 1)))

    def _write_row_helpers(self, sheet: Sheet, threshold: Formula) -> None:
        actual, probability = self.cells

        def predicted(tier: Tier) -> str:
            own = tier.of(probability)
            return (
                f'IF(ISNUMBER({own}),{PREDICTED.format(probability=own, threshold=threshold)},"")'
            )

        def rarer(tier: Tier) -> str:
            wanted = "IF(total_events<total_non_events,1,0)"
            return f'IF({tier.of(actual)}={wanted},{tier.of(probability)},"")'

        columns = {"actual": actual, "probability": probability}
        for name, at, formula in [
            ("predicted", _PREDICTED_COLUMN, predicted),
            ("rank_rarer", _RARER_COLUMN, rarer),
        ]:
            columns[name] = put_tiers(sheet, at, name, "scored_extent", formula, '""')
        for name, area in columns.items():
            sheet.book.define(name, corner(area, "MAX(scored_extent,1)"))

    def _write_quantiles(self, page: Page) -> Area:
        """AGGREGATE sorts once for a whole column of places, where SMALL starts afresh for each."""
        places = page.table([SheetColumn("place", np.arange(1, 2 * QUANTILES + 1), key="place")])

        # Gnumeric has no AGGREGATE.
        facts(
            page, {"rank_aggregates": OverArrays(f"ISNUMBER({_SMALL_AT_ONCE}{places['place']},1))")}
        )

        def ordered(column: int, values: str, count: str, most: int, wanted: str) -> Area:
            own = places["place"][:most]
            place = f"IF({own}>{count},1,IF({count}>{most},ROUNDUP({own}*{count}/{most},0),{own}))"
            found = f"IF(rank_aggregates,{_SMALL_AT_ONCE}{values},{place}),SMALL({values},{place}))"
            text = f"IF({wanted},{found}*({own}<={count})+{UNUSED}*({own}>{count}),{UNUSED})"
            return put_block(page.sheet, page.sheet.area(own.top, page.left + column, most), text)

        rarer, many = "MIN(total_events,total_non_events)", f"total_cases>{QUANTILES}"
        of_all = ordered(1, "probability", "total_cases", QUANTILES, "total_cases>0")
        both = of_all.through(ordered(2, "rank_rarer", rarer, QUANTILES, f"AND({many},{rarer}>0)"))
        return ordered(3, str(both), str(2 * QUANTILES), 2 * QUANTILES, "TRUE")

    def count(self, predicted: int, actual: int) -> str:
        return f"COUNTIFS(predicted,{predicted},actual,{actual})"

    def total(self, expression: str) -> str:
        # Dividing by a test picks rows out several times as fast as IF does in Calc.
        return f"SUM(IFERROR(({expression})/ISNUMBER(actual),0))"

    def frequency(self, actual: int, values: str, edges: str) -> str:
        return f"FREQUENCY(IFERROR(({values})/(actual={actual}),{LEFT_OUT}),{edges})"

    def cut_above(self, cases: str) -> str:
        top = "MAX(probability)"
        above_all = f"IF({top}<1-{ROUNDING:G},({top}+1)/2,{top}+1)"
        between = f"(SMALL(probability,{cases})+SMALL(probability,{cases}+1))/2"
        return f"IF({cases}=0,0,IF({cases}=total_cases,{above_all},{between}))"

    def limit_above(self, place: str, score: float) -> Formula:
        return Formula(f"SMALL(probability,{place})", score)
