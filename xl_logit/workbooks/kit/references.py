"""The references in a formula's text, and how they change as it is filled down."""

import re

_TEXT = r'"[^"]*"'
_SHEET = r"(?:'(?:[^']|'')+'|(?<![#/\w.])[\w.]+)!"
_CELL = r"\$?[A-Z]{1,3}\$?\d+"
# Texts and sheets' names are matched only so that nothing inside them is taken for a reference.
_TEXT_OR_SHEET = re.compile(f"{_TEXT}|{_SHEET}")
_TEXT_OR_AREA = re.compile(rf"{_TEXT}|(?<![\w.$])({_CELL}:{_CELL}|\$?\d+:\$?\d+)(?![\w.(])")
_PIECE = re.compile(rf"{_TEXT}|{_SHEET}|(?<![\w.$])({_CELL}|\$?\d+:\$?\d+)(?![\w.(])")
_MOVING_ROW = re.compile(r"(?<![$\d])\d+")


def without_sheet(formula: str, sheet: str) -> str:
    """As it is typed on that sheet, where the sheet's own name is needless."""
    own = {f"{sheet}!", "'{}'!".format(sheet.replace("'", "''"))}
    return _TEXT_OR_SHEET.sub(lambda found: "" if found[0] in own else found[0], formula)


def can_be_shared(formula: str) -> bool:
    """Excel's shared formulas hold no sheet's name, array constant or range operator.

    See SharedParsedFormula in [MS-XLSB]. To keep a long column small, give those a defined name.
    """
    return not re.search("[!{:]", _TEXT_OR_AREA.sub("", formula))


def moved_down(formula: str, steps: range) -> list[str]:
    """The formula as it reads when copied down by each number of rows."""
    first_rows = []

    def slot(row: re.Match[str]) -> str:
        first_rows.append(int(row[0]))
        return "%d"

    def with_slots(piece: re.Match[str]) -> str:
        return _MOVING_ROW.sub(slot, piece[0]) if piece[1] else piece[0]

    template = _PIECE.sub(with_slots, formula.replace("%", "%%"))
    return [template % tuple(row + step for row in first_rows) for step in steps]
