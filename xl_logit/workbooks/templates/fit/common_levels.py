"""The commonest labels of each column of text.

Finding them among all the rows would take time that grows as the square of the rows. So a sample
from all over the sheet names the candidates, which are then counted in every row.
"""

from xl_logit.reading.cells import BLANK_LEVEL
from xl_logit.workbooks.kit import Page
from xl_logit.workbooks.templates.fit.cells import ColumnCells, as_label, rows_in
from xl_logit.workbooks.templates.fit.sizes import COLUMNS, MOST_LEVELS
from xl_logit.workbooks.templates.tiers import corner
from xl_logit.workbooks.templates.workings import OverArrays, by_column, grid, matrix, table

SAMPLE = 200
CANDIDATES = 30


def write_common_levels(page: Page) -> None:
    # Uneven strides, so that rows which follow a cycle are not all met at one point of it.
    start, end = (f"INT(([@place]-{back})*data_height/{SAMPLE})" for back in (1, 0))
    spread = f"{start}+1+INT(MOD([@place]*0.618,1)*({end}-{start}))"
    rows = f"IF(data_height>{SAMPLE},{spread},MIN([@place],data_height))"
    table(page, "place", SAMPLE, {"sample_rows": rows, "sample_places": "[@place]"})
    by_column(page, "sample_labels", SAMPLE, COLUMNS, _sampled)
    by_column(page, "sample_scores", SAMPLE, COLUMNS, _scores)
    grid(page, "common_labels", CANDIDATES, COLUMNS, _candidate)
    by_column(page, "common_tallies", CANDIDATES, COLUMNS, _tallies)
    tallies = "INDEX(common_tallies,0,[@column])"
    found = f'COUNTIF({tallies},">0")'
    table(
        page,
        "column",
        COLUMNS,
        {
            "column_candidates": 'SUMPRODUCT(1*(INDEX(common_labels,0,[@column])<>""))',
            "column_rest": f"IF({found}=0,0,fit_known_tally-SUM({tallies}))",
            "column_levels": f"{found}+([@column_rest]>0)",
            "column_kept_levels": f"MIN({found},{MOST_LEVELS}-([@column_levels]>{MOST_LEVELS}))",
        },
    )
    counts = f"{rows_in('common_tallies')}-ROW(common_tallies)/1E+6"
    matrix(page, "common_counts", counts, CANDIDATES, COLUMNS)


def _sampled(column: int) -> str:
    raw = ColumnCells(str(column)).raw
    label = as_label(f"LOOKUP(sample_rows,row_place,{raw})")
    return (
        f'IF(INDEX(column_is_sampled,{column}),LEFT({label},32767*(sample_places<=data_height)),"")'
    )


def _scores(column: int) -> str:
    """A label's count at its first place and elsewhere 0, less a little for coming late."""
    labels = keys = f"INDEX(sample_labels,0,{column})"
    for wildcard, stand_in in zip("*?~", "✱¿≈", strict=True):
        keys = f'SUBSTITUTE({keys},"{wildcard}","{stand_in}")'
    keys = f'"|"&LEFT({keys},250)'
    counts = f"FREQUENCY(MATCH({keys},{keys},0),{corner('sample_places', SAMPLE - 1)})"
    return f'IF(INDEX(column_is_sampled,{column}),{counts}*({labels}<>"")-sample_places/1000,0)'


def _candidate(place: int, column: int) -> str:
    """From the sample; then, while there is room for a level, the first that the sample missed."""
    cells, scores = ColumnCells(str(column)), f"INDEX(sample_scores,0,{column})"
    sampled = f"INDEX(sample_labels,MATCH(LARGE({scores},{place}),{scores},0),{column})"
    missed = '""'
    if 1 < place <= MOST_LEVELS + 1:
        unseen = cells.is_none_of(f"[@own-{place - 1}]:[@own-1]", place - 1)
        # A blank is found as a space, which tells it from finding nothing.
        found = f'INDEX({cells.labels},MATCH(1,row_known*{unseen},0))&" "'
        named = f'TRIM(SUBSTITUTE("|"&{found},"| ","|{BLANK_LEVEL}"))'
        missed = f'IF(data_height>{SAMPLE},IFERROR(MID({named},2,32767),""),"")'
    needs = ",".join(map(cells.fact, ("is_sampled", "is_category")))
    wanted = (
        f"AND(fit_has_outcome,{needs},OR({cells.fact('is_forced')},NOT({cells.fact('is_varied')})))"
    )
    going = wanted if place == 1 else '[@own-1]<>""'
    return OverArrays(f'IF({going},IF(LARGE({scores},{place})>0,{sampled},{missed}),"")')


def _tallies(column: int) -> str:
    labels, count = f"INDEX(common_labels,0,{column})", f"INDEX(column_candidates,{column})"
    return ColumnCells(str(column)).tallies(labels, count, "row_tally", CANDIDATES)
