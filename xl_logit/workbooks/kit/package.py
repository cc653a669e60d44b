"""Saves a book: openpyxl writes the structure, and one pass over its zip adds the cells."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from io import BufferedWriter, BytesIO
from typing import Any, BinaryIO, cast
from xml.sax.saxutils import quoteattr
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.writer.excel import ExcelWriter

from xl_logit.workbooks.kit.cells import ArrayFormula
from xl_logit.workbooks.kit.charts import printable
from xl_logit.workbooks.kit.plain_form import without_defaults
from xl_logit.workbooks.kit.rows import RowWriter
from xl_logit.workbooks.kit.sheet import Sheet
from xl_logit.workbooks.kit.stylesheet import order_fonts, register_styles

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_STRINGS = "xl/sharedStrings.xml"
# Without this, Excel gives an untitled chart its series' name as a title.
_UNTITLED_CHART = '<chart><autoTitleDeleted val="1"/><plotArea>'
_LARGE_BOOK_CELLS = 200_000
_ZIP64_CELLS = 18_000_000  # at about 110 bytes a cell at most, a part could pass 2 GB
_SPILL_METADATA = (
    '<metadata xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" '
    'xmlns:xda="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray">'
    '<metadataTypes count="1"><metadataType name="XLDAPR" minSupportedVersion="120000" copy="1" '
    'pasteAll="1" pasteValues="1" merge="1" splitFirst="1" rowColShift="1" clearFormats="1" '
    'clearComments="1" assign="1" coerce="1" cellMeta="1"/></metadataTypes>'
    '<futureMetadata name="XLDAPR" count="1"><bk><extLst>'
    '<ext uri="{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}">'
    '<xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"/></ext></extLst></bk></futureMetadata>'
    '<cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata></metadata>'
)


def write_package(workbook: Workbook, sheets: Mapping[str, Sheet], file: BinaryIO) -> None:
    writer = RowWriter(register_styles(sheets.values()))
    parts = _structure(workbook)
    strips = [strip for sheet in sheets.values() for strip in sheet.strips]
    cells = sum(len(strip.values) for strip in strips)
    if any(isinstance(strip.formula, ArrayFormula) and strip.formula.spills for strip in strips):
        _add_part(parts, "metadata.xml", "sheetMetadata", _SPILL_METADATA)
    _add_part(parts, "sharedStrings.xml", "sharedStrings", "")
    parts["xl/styles.xml"] = order_fonts(parts["xl/styles.xml"])
    for name in filter(re.compile(r"xl/charts/chart\d+").match, parts):
        parts[name] = parts[name].replace("<chart><plotArea>", _UNTITLED_CHART)
    ordered = [sheets[name] for name in workbook.sheetnames]
    for number, sheet in enumerate((sheet for sheet in ordered if sheet.charts), start=1):
        name = f"xl/drawings/drawing{number}.xml"
        parts[name] = _describe_charts(parts[name], sheet)

    streams: dict[str, Iterable[str]] = {name: [text] for name, text in parts.items()}
    for sheet in ordered:
        name = sheet.worksheet.path[1:]
        streams[name] = _with_cells(parts[name], sheet, writer)
    # The strings are known only when every sheet is written.
    del streams[_STRINGS]
    streams[_STRINGS] = writer.shared_strings()
    with ZipFile(file, "w") as archive:
        for name, pieces in streams.items():
            _store(archive, name, pieces, cells)


def _store(archive: ZipFile, name: str, pieces: Iterable[str], cells: int) -> None:
    entry: Any = ZipInfo(name)
    entry.create_system, entry.compress_type = 0, ZIP_DEFLATED
    entry._compresslevel = 1 if cells > _LARGE_BOOK_CELLS else 6
    zip64 = cells > _ZIP64_CELLS and name.startswith("xl/worksheets/sheet")
    with BufferedWriter(cast(Any, archive.open(entry, "w", force_zip64=zip64))) as part:
        part.write(_DECLARATION.encode())
        for piece in pieces:
            part.write(piece.encode())


def _structure(workbook: Workbook) -> dict[str, str]:
    """Every part as openpyxl writes it, with no time stamp."""
    workbook.properties.created = workbook.properties.modified = datetime(2000, 1, 1)
    buffer = BytesIO()
    ExcelWriter(workbook, ZipFile(buffer, "w")).save()
    with ZipFile(buffer) as archive:
        names = sorted(archive.namelist())
        parts = {name: without_defaults(archive.read(name).decode()) for name in names}
    parts["docProps/core.xml"] = re.sub(
        r"<dcterms:(created|modified)\b.*?</dcterms:\1>", "", parts["docProps/core.xml"]
    )
    return {name: re.sub(r"^<\?xml.*?\?>\s*", "", text) for name, text in parts.items()}


def _add_part(parts: dict[str, str], name: str, kind: str, content: str) -> None:
    parts[f"xl/{name}"] = content
    content_type = f"application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"
    relation = f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
    entries = {
        "[Content_Types].xml": f'<Override PartName="/xl/{name}" ContentType="{content_type}"/>',
        "xl/_rels/workbook.xml.rels": (
            f'<Relationship Id="{kind}" Type="{relation}" Target="{name}"/>'
        ),
    }
    for index, entry in entries.items():
        if name not in parts[index]:
            body, _, closing = parts[index].rpartition("</")
            parts[index] = f"{body}{entry}</{closing}"


def _describe_charts(drawing: str, sheet: Sheet) -> str:
    drawing = drawing.replace("<graphicFrame>", '<graphicFrame macro="">')  # as Excel always has it
    descriptions = (quoteattr(printable(chart.alt_text)) for chart in sheet.charts)
    return re.sub(
        r'name="Chart \d+"', lambda name: f"{name[0]} descr={next(descriptions)}", drawing
    )


def _with_cells(xml: str, sheet: Sheet, writer: RowWriter) -> Iterator[str]:
    head, tail = re.split(r"<sheetData\s*/>|<sheetData>.*</sheetData>", xml, flags=re.DOTALL)
    rows = max((strip.top + len(strip.values) - 1 for strip in sheet.strips), default=1)
    columns = max((strip.column for strip in sheet.strips), default=1)
    extent = sheet.area(1, 1, rows, columns).local
    yield re.sub(r'<dimension ref="[^"]*"', f'<dimension ref="{extent}"', head) + "<sheetData>"
    yield from writer.rows(sheet)
    if sheet.worksheet.sheet_view.showGridLines is False:
        # Excel's green triangles would question formulas that differ from their neighbours.
        checks = 'formula="1" formulaRange="1" numberStoredAsText="1"'
        quiet = f'<ignoredErrors><ignoredError sqref="{extent}" {checks}/></ignoredErrors>'
        tail = re.sub("(?=<drawing |</worksheet>)", quiet, tail, count=1)
    yield "</sheetData>" + tail
