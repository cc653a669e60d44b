"""The top of a dashboard: a row of large figures, and links to the other sheets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from xl_logit.workbooks.kit import styles
from xl_logit.workbooks.kit.cells import Area, Formula
from xl_logit.workbooks.kit.page import Page
from xl_logit.workbooks.kit.styles import Style

SCREEN_WIDTH = 156
"""The columns' widths that fit across a screen of 1366 pixels."""
_GAP = 1.5
_TILE = Style(
    size=10, colour=styles.GREY, fill=styles.PALE_GREY, align="left", indent=1, shrink=True
)
_LINK = Style(size=10, colour=styles.BLUE, align="left", shrink=True)


@dataclass(frozen=True)
class Tile:
    """Of `style`, only the number format and the italics are used."""

    label: str | Formula
    figure: Any
    style: Style
    caption: str | Formula
    name: str | None = None


def tile_widths(tiles: int = 4, columns_each: int = 3) -> list[float]:
    """A page's columns for tiles across one screen, with a narrow one between each two."""
    width = round((SCREEN_WIDTH - _GAP * (tiles - 1)) / tiles / columns_each, 1)
    return ([*[width] * columns_each, _GAP] * tiles)[:-1]


def write_tiles(page: Page, tiles: Sequence[Tile]) -> list[Area]:
    """Across a page of `tile_widths`. Returns the cells of the figures."""
    each = (page.columns + 1) // len(tiles) - 1
    bands, figures = page.split(*[each, 1] * len(tiles))[::2], []
    for band, tile in zip(bands, tiles, strict=True):
        band.text(tile.label, _TILE.but(bold=True, colour=styles.INK, vertical="bottom"))
        large = _TILE.but(size=22, bold=True, colour=styles.BLUE, format=tile.style.format)
        figures.append(band.text(tile.figure, large.but(italic=tile.style.italic), name=tile.name))
        band.text(tile.caption, _TILE.but(vertical="top"))
    page.sheet.heights[page.row + 1] = 28
    page.resume(*bands)
    return figures


def write_links(page: Page, sheets: Sequence[str]) -> None:
    """One row, with a link in each column that is not a gap."""
    sheet = page.sheet
    columns = range(page.left, page.left + page.columns)
    wide = (column for column in columns if sheet.width_of(column) > _GAP)
    for column, name in zip(wide, sheets, strict=False):
        sheet.link(sheet.put(page.row, column, f"{name} »", _LINK), name)
    page.row += 1
