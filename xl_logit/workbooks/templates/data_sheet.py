"""How far the rows on the sheet Data reach, and which of them are only the example's remains."""

from collections.abc import Mapping, Sequence
from typing import Any

from xl_logit.data.blanks import FEWEST_TO_COMPARE, STANDARD_ERRORS_APART
from xl_logit.limits import EXCEL_ROWS
from xl_logit.workbooks.kit import Formula, Page, SheetColumn, either, sentence
from xl_logit.workbooks.sentences import live
from xl_logit.workbooks.templates.tiers import MOST_ROWS
from xl_logit.workbooks.templates.workings import facts, matrix, table

_HALVINGS = MOST_ROWS.bit_length()
_FEWEST_PASTED = 5  # With fewer rows changed, the example has only been edited.


def pasted(
    first_row: int | str, last_row: int | str, left: int | str, right: int | str = ""
) -> str:
    """Data is reached only by position in the whole sheet, which no deletion or move disturbs."""
    return f"INDEX(pasted,{first_row},{left}):INDEX(pasted,{last_row},{right or left})"


def measure_data(page: Page, columns: int, example: Sequence[Sequence[Any]]) -> None:
    """`example` has the rows, without headers, that the template opens with."""
    page.sheet.book.define("pasted", f"Data!$1:${EXCEL_ROWS}")
    reached, stride = "IF([@halving]=1,0,[@data_reach-1])", f"2^({_HALVINGS}-[@halving])"
    beyond = pasted(f"{reached}+{stride}+1", 2**_HALVINGS, 1, columns)
    table(page, "halving", _HALVINGS, {"data_reach": f"{reached}+{stride}*(COUNTA({beyond})>0)"})

    rows, width = len(example), len(example[0])
    kept = page.table([SheetColumn("example", cells) for cells in zip(*example, strict=True)])
    same = f"IFERROR(1*({pasted(2, rows + 1, 1, width)}={kept.body}),0)"
    matrix(page, "example_cells", same, rows, width)
    changed = f"MMULT(1-example_cells,TRANSPOSE(COLUMN({kept.body}))^0)>0"
    matrix(page, "example_changes", f"({changed})*(ROW({kept.body})-{kept.body.top - 1})", rows)
    last, end = "MAX(example_changes)", f"MIN({MOST_ROWS},MAX(data_reach))"
    pasted_over = f'COUNTIF(example_changes,">0")>=MAX({_FEWEST_PASTED},0.9*{last})'
    first_column = pasted(2, "data_height+1", 1)
    facts(
        page,
        {
            "example_is_under": pasted_over,
            "example_remains": f"IF(AND(example_is_under,{end}={rows}),{rows}-{last},0)",
            "data_end": f"{end}-example_remains",
            "data_height": "MAX(2,data_end)",
            "data_below": f"COUNTA({pasted(MOST_ROWS + 2, 'ROWS(pasted)', 1, columns)})",
            "data_hidden": f"IFERROR(COUNTA({first_column})-SUBTOTAL(103,{first_column}),0)",
        },
    )


def data_cautions() -> dict[str, Formula]:
    """By their conditions, sentences on rows that a reader would not expect to count, or would."""
    return {
        "example_remains>0": live(
            "The last {rows:.0f} rows on Data are left from the example, and are ignored.",
            rows=Formula("example_remains", 0),
        ),
        "data_hidden>0": live(
            "{rows:.0f} rows on Data are hidden by a filter or by hand, and still count. To leave "
            "them out, delete them.",
            rows=Formula("data_hidden", 0),
        ),
    }


def in_one_line(ready: str, cautions: Mapping[str, Formula]) -> Formula:
    """The sentences whose conditions hold. None does for an example."""
    said = (either(test, False, sentence(words, " "), "") for test, words in cautions.items())
    return Formula(f'IF({ready},TRIM({sentence(*said).text}),"")', "")


def rates_differ(lost: str, lost_events: str, used: str, used_events: str) -> str:
    """The formula twin of `Dropped.differ_from`."""
    rate = f"({used_events}/{used})"
    error = f"SQRT({rate}*(1-{rate})*(1/{lost}+1/{used}))"
    apart = f"ABS({lost_events}/{lost}-{rate})>{STANDARD_ERRORS_APART}*{error}"
    return f"IF({lost}<{FEWEST_TO_COMPARE},FALSE,IFERROR({apart},TRUE))"
