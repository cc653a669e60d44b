"""What the reader of cells does not tell of an xlsx sheet: hidden rows and unsaved results."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from xl_logit.reading.column import UNCALCULATED, Kind
from xl_logit.reading.table import Table
from xl_logit.wording import counted

_HIDDEN_ROW = re.compile(rb'<row r="(\d+)"[^>]* hidden="(?:1|true)"')
_NO_RESULT = re.compile(rb'<c r="([A-Z]+\d+)"[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>|</c>)')
_BLOCK = 1 << 20


def with_sheet_marks(table: Table, path: Path, sheet: str) -> Table:
    empty = {column.locate(0): column for column in table.columns if column.kind is Kind.EMPTY}
    hidden: list[int] = []
    # Other formats have no such parts, and the cells are read already, whatever is damaged here.
    with suppress(Exception):
        for number, block in enumerate(_blocks(path, sheet)):
            if b"hidden" in block:
                hidden += map(int, _HIDDEN_ROW.findall(block))
            for address in _NO_RESULT.findall(block) if empty and not number else ():
                if (column := empty.get(f"cell {address.decode()}")) is not None:
                    column.why_empty = UNCALCULATED
    if not (count := int(np.isin(hidden, table.row_numbers).sum())):
        return table
    note = f"The data includes {counted(count, 'row')} that the sheet hides or filters out."
    return replace(table, notes=(*table.notes, note))


def _blocks(path: Path, sheet: str) -> Iterator[bytes]:
    """The sheet's XML, cut between rows."""
    with zipfile.ZipFile(path) as archive:
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        ids = [v for s in sheets if s.get("name") == sheet for k, v in s.items() if "}id" in k]
        part = {link.get("Id") in ids: link.attrib["Target"] for link in links}[True]
        with archive.open(part[1:] if part.startswith("/") else f"xl/{part}") as file:
            rest = b""
            while block := file.read(_BLOCK):
                whole, _, rest = (rest + block).rpartition(b"</row>")
                yield whole
                rest = rest[-_BLOCK:]
