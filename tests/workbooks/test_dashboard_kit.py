"""Tiles, links, sorted bars and lines over columns."""

import openpyxl
import pytest

from tests.support import xlsx
from tests.support.validity import assert_opens_in_excel_2016
from xl_logit.workbooks import kit
from xl_logit.workbooks.kit import Axis, Chart, Series, SheetColumn, SortedBars, Tile, styles

ROWS = {
    "label": ["Higher tenure", "Contract: Monthly", "Plan: Gold"],
    "size": [1, 0.6, 0.2],
    "up": [0, 0.6, 0],
    "down": [1, 0, 0.2],
    "note": ["7% at 60 or more, against 53% under 6", "43% against 3%", "2% against 9%"],
}


def write_dashboard(path):
    book = kit.Book("Dashboard")
    page = book.page("Summary", kit.tile_widths())
    rows = kit.Page(book.sheet("The rows")).table(
        [SheetColumn(k, v, key=k) for k, v in ROWS.items()]
    )
    kit.write_links(page, ["The rows"] * 4)
    tiles = [Tile("Caught", at / 10, styles.PERCENT, "Of all", f"tile_{at}") for at in range(4)]
    kit.write_tiles(page, tiles)
    kinds = [("More", rows["up"], styles.ORANGE), ("Fewer", rows["down"], styles.BLUE)]
    left, middle, right = page.split(7, 4, 4)
    left.chart(
        SortedBars("Drivers", "Bars", "Strength", rows["label"], rows["size"], rows["note"], kinds)
    )
    seen = Series("Seen", rows["label"], rows["size"], styles.RULE)
    model = Series("Model", rows["label"], rows["up"], look="line and points")
    middle.chart(Chart("Rates", "Columns", Axis("Band"), Axis("Rate"), [seen, model], bars=True))
    marks = [Series("Here", rows["up"], rows["size"], look="points", named_at=s) for s in "lrtb"]
    right.chart(Chart("Marks", "Points", Axis("x"), Axis("y"), marks))
    book.save(path)
    return path


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return write_dashboard(tmp_path_factory.mktemp("kit") / "dashboard.xlsx")


def test_a_dashboard_uses_only_what_excel_is_known_to_take(path):
    assert_opens_in_excel_2016(path)


def test_tiles_and_links_skip_the_gaps_between_them(path):
    assert xlsx.read(path).names["tile_3"] == "'Summary'!$N$3"
    links = [cell for cell in openpyxl.load_workbook(path)["Summary"][1] if cell.hyperlink]
    assert [cell.coordinate for cell in links] == ["B1", "C1", "D1", "F1"]
    assert links[0].hyperlink.location == "'The rows'!A1"


def test_each_bar_is_labelled_with_its_own_note(path):
    labelled = openpyxl.load_workbook(path)["Summary"]._charts[0].series
    notes = {s.dLbls.dLbl[0].idx: s.tx.strRef.strCache.pt[0].v for s in labelled if s.dLbls}
    assert notes == dict(enumerate(ROWS["note"]))
