"""Builds workbooks in which every formula is written together with Python's value for it."""

from xl_logit.workbooks.kit import styles
from xl_logit.workbooks.kit.book import Book
from xl_logit.workbooks.kit.cells import (
    NA,
    NOT_CACHED,
    Area,
    ArrayFormula,
    Error,
    Formula,
    literal,
    sentence,
)
from xl_logit.workbooks.kit.charts import Axis, Chart, Series, SortedBars
from xl_logit.workbooks.kit.live_text import (
    count_text,
    counted_text,
    decimal_text,
    either,
    percent_text,
)
from xl_logit.workbooks.kit.page import Page
from xl_logit.workbooks.kit.rules import Between, OneOf
from xl_logit.workbooks.kit.sheet import Sheet
from xl_logit.workbooks.kit.styles import Style
from xl_logit.workbooks.kit.table import SheetColumn, SheetTable, Styled
from xl_logit.workbooks.kit.tiles import Tile, tile_widths, write_links, write_tiles

__all__ = [
    "NA", "NOT_CACHED", "Area", "ArrayFormula", "Axis", "Between", "Book", "Chart", "Error",
    "Formula", "OneOf", "Page", "Series", "Sheet", "SheetColumn", "SheetTable", "SortedBars",
    "Style", "Styled", "Tile", "count_text", "counted_text", "decimal_text", "either", "literal",
    "percent_text", "sentence", "styles", "tile_widths", "write_links", "write_tiles",
]  # fmt: skip
