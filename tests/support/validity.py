"""Would Excel 2016 open this file? The schema's answer, then what a schema does not look at."""

import re
from zipfile import ZipFile

from lxml import etree
from openpyxl.formula import Tokenizer
from openpyxl.utils import FORMULAE
from openxml_audit import OpenXmlValidator

from tests.support import xlsx
from tests.support.constructs import unvouched
from tests.support.intersection import array_faults

# openpyxl lists the functions of the standard, which are Excel 2007's and take no prefix.
UNPREFIXED = FORMULAE | {"NETWORKDAYS.INTL", "WORKDAY.INTL"}
_ADDED_BY_2016 = """AGGREGATE BETA.DIST BETA.INV BINOM.DIST BINOM.INV CEILING.MATH CHISQ.DIST
    CHISQ.DIST.RT CHISQ.INV CHISQ.INV.RT CONFIDENCE.NORM COVARIANCE.P COVARIANCE.S F.DIST FLOOR.MATH
    FORMULATEXT GAMMALN.PRECISE IFNA ISFORMULA MODE.MULT MODE.SNGL MUNIT NORM.DIST NORM.INV
    NORM.S.DIST NORM.S.INV NUMBERVALUE PERCENTILE.EXC PERCENTILE.INC QUARTILE.EXC QUARTILE.INC
    RANK.AVG RANK.EQ STDEV.P STDEV.S T.DIST T.INV UNICHAR UNICODE VAR.P VAR.S XOR"""
PREFIXED = {f"_xlfn.{name}" for name in _ADDED_BY_2016.split()}
VOLATILE = {"CELL", "INDIRECT", "INFO", "NOW", "OFFSET", "RAND", "RANDBETWEEN", "TODAY"}
ALLOWED = (UNPREFIXED | PREFIXED) - VOLATILE

_CELL = r"\$?[A-Z]{1,3}\$?\d+"
_ADDRESS = re.compile(rf"{_CELL}(:{_CELL})?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}|\$?\d+:\$?\d+")
_LIKE_A_CELL = re.compile(r"[A-Z]{1,3}\d+|R\d*|C\d*|R\d*C\d*|TRUE|FALSE", re.IGNORECASE)
_FORMULA_TAGS = [f"{xlsx.MAIN}{tag}" for tag in ("f", "formula", "formula1", "formula2")]


def schema_faults(path):
    return [str(error) for error in OpenXmlValidator().validate(path).errors]


def format_faults(path):
    """What the schema forbids, and what it allows but Excel is not known to take."""
    return schema_faults(path) + [f"nothing vouches for {item}" for item in unvouched(path)]


def excel_2016_faults(path):
    """Functions, prefixes, names and lengths, in cells, names, validations and formats."""
    with ZipFile(path) as archive:
        parts, names, _ = xlsx.contents(archive)
        sheets = [etree.fromstring(archive.read(part)) for part in parts.values()]
        faults = {"a dynamic array"} if "xl/metadata.xml" in archive.namelist() else set()
    formulas = {item.text for sheet in sheets for item in sheet.iter(*_FORMULA_TAGS) if item.text}
    known = {name.lower() for name in names}
    for name in names:
        if _LIKE_A_CELL.fullmatch(name) or not re.fullmatch(r"[^\W\d][\w.]{0,254}", name):
            faults.add(f"the name {name} is not allowed")
    for formula in formulas | set(names.values()):
        faults.update(_formula_faults(formula, known, parts))
    # Arrays come last, as the arguments of an unknown function cannot be judged.
    return sorted(faults or set(_array_faults(sheets, names)))


def _array_faults(sheets, names):
    for cell in (item for sheet in sheets for item in sheet.iter(f"{xlsx.MAIN}f") if item.text):
        yield from array_faults(cell.text, names, entered_as_array=cell.get("t") == "array")


def _formula_faults(formula, names, sheets):
    if len(formula) >= 8192:
        yield f"a formula of {len(formula)} characters"
    arguments = []
    for token in Tokenizer(f"={formula}").items:
        if token.type in ("FUNC", "ARRAY") and token.subtype == "OPEN":
            arguments.append(1 if token.type == "FUNC" else -len(formula))
            *before, function = token.value[:-1].split(":")
            yield from _reference_faults(":".join(before), names, sheets)
            if token.type == "FUNC" and function not in ALLOWED:
                yield f"the function {function} is volatile, too new or wrongly prefixed"
            if len(arguments) > 64:
                yield "functions nested more than 64 deep"
        elif token.type == "SEP" and arguments:
            arguments[-1] += 1
        elif token.type in ("FUNC", "ARRAY") and arguments.pop() > 255:
            yield "a function with more than 255 arguments"
        elif token.subtype == "TEXT" and len(token.value[1:-1].replace('""', '"')) > 255:
            yield "text of more than 255 characters in a formula"
        elif token.subtype == "RANGE":
            yield from _reference_faults(token.value, names, sheets)


def _reference_faults(reference, names, sheets):
    for sheet in re.findall(r"('(?:[^']|'')+'|[\w.]+)!", reference):
        reference = reference.replace(f"{sheet}!", "")
        if sheet.strip("'").replace("''", "'") not in sheets:
            yield f"the sheet {sheet} does not exist"
    for end in () if _ADDRESS.fullmatch(reference) else filter(None, reference.split(":")):
        if not _ADDRESS.fullmatch(end) and end.lower() not in names:
            yield f"the name {end} is not defined"


def assert_opens_in_excel_2016(path):
    assert format_faults(path) == []
    assert excel_2016_faults(path) == []
