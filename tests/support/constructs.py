"""The constructs of the file format that a workbook uses, and which of them are vouched for.

Excel refuses or misreads some files that the schema allows. So we write only what constructs.txt
has found in a file that Excel saved, or in XlsxWriter's output. To vouch for a new construct, look
for it in a folder of such files, and add the lines that this prints:

    python -m tests.support.constructs OURS.xlsx FOLDER
"""

import re
import sys
from pathlib import Path
from zipfile import ZipFile

from lxml import etree
from openpyxl.formula import Tokenizer

LIST = Path(__file__).with_suffix(".txt")
# Any other attribute that holds a word holds a choice, which is part of the construct.
_FREE_TEXT = """Id PartName Target activeCell comment descr error errorTitle formatCode id name r
    ref rgb sqref topLeftCell typeface name@val srgbClr@val"""
_FREE = frozenset(_FREE_TEXT.split())
_AREA = re.compile(r"[$A-Z\d]+:[$A-Z\d]+")
_ESCAPE = re.compile("_x[0-9A-Fa-f]{4}_")


def vouched():
    lines = LIST.read_text("utf-8").splitlines()
    return {line.strip() for line in lines if line.startswith(" ")}


def unvouched(path):
    return sorted(constructs(path) - vouched())


def constructs(path):
    found = set()
    with ZipFile(path) as archive:
        for part in archive.namelist():
            if part.endswith((".xml", ".rels")):
                for element in etree.fromstring(archive.read(part)).iter(etree.Element):
                    found.update(_of_element(element))
    return found


def _local(name):
    return name.rpartition("}")[2]


def _of_element(element):
    tag, parent = _local(element.tag), element.getparent()
    place = tag if parent is None else f"{_local(parent.tag)}/{tag}"
    if not element.attrib:
        yield place
    for qualified, value in element.items():
        name = _local(qualified)
        is_choice = value[:1].isalpha() and _FREE.isdisjoint({name, f"{tag}@{name}"})
        yield f"{place}@{name}={value}" if is_choice else f"{place}@{name}"
    if place == "row/c":
        yield _kind_of_cell(element)
    if not element.text:
        return
    if tag in ("t", "v", "f") and _ESCAPE.search(element.text):
        yield f"{place} with an escaped character"
    # A cell's own formula may hold anything, but these three have a narrower grammar.
    if element.get("t") == "shared" or tag in ("formula", "formula1", "formula2"):
        kind = "shared formula" if tag == "f" else place
        yield from (f"{kind} with {part}" for part in _restricted_parts(element.text))


def _kind_of_cell(cell):
    parts = [_local(child.tag) for child in cell]
    empty = ", empty" if parts and not cell[-1].text and not len(cell[-1]) else ""
    return f"cell of type {cell.get('t', 'n')} holding {' and '.join(parts) or 'nothing'}{empty}"


def _restricted_parts(formula):
    tokens = Tokenizer(f"={formula}").items
    for before, token in zip([None, *tokens], tokens, strict=False):
        is_reference = token.subtype == "RANGE" or (token.type, token.subtype) == ("FUNC", "OPEN")
        address = token.value.rpartition("!")[2]
        if is_reference and "!" in token.value:
            yield "a sheet's name"
        if is_reference and ":" in address and not _AREA.fullmatch(address):
            yield "the range operator"
        if is_reference and before and before.type == "WHITE-SPACE":
            yield "an intersection"
        if (token.type, token.value) == ("OPERATOR-INFIX", ","):
            yield "a union"
        if token.type == "ARRAY":
            yield "an array constant"


if __name__ == "__main__":
    ours, folder = map(Path, sys.argv[1:])
    wanted = set(unvouched(ours))
    for file in sorted(folder.rglob("*.xlsx")):
        if wanted and (shown := wanted & constructs(file)):
            print(file.relative_to(folder), *sorted(shown), sep="\n  ")
            wanted -= shown
    if wanted:
        sys.exit(f"Not found, so write these in a plainer form: {sorted(wanted)}")
