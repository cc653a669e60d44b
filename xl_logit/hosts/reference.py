"""Writes docs/functions.md from the declarations: python -m xl_logit.hosts.reference FILE"""

import sys
from collections.abc import Sequence
from pathlib import Path

from xl_logit.addin_sources import source
from xl_logit.functions.declaration import Declaration
from xl_logit.functions.returned import Cell
from xl_logit.udf_examples import example_results
from xl_logit.udfs import FUNCTIONS

_ROWS_SHOWN = 6
_LONGEST_SHOWN_WHOLE = 30


def reference_page() -> str:
    index = [[f"[`{f.name}`](#{f.name.lower()})", f.help] for f in FUNCTIONS.values()]
    introduction = source("docs", "functions.md").replace(
        "$index", _table(["Function", "Gives"], index)
    )
    return "\n".join([introduction, *map(_section, FUNCTIONS.values())])


def _section(function: Declaration) -> str:
    arguments = [[f"`{argument.name}`", argument.help] for argument in function.arguments]
    paragraphs = [
        f"## {function.name}",
        f"`={function.signature}`",
        function.help,
        function.details,
        _table(["Argument", "Meaning"], arguments),
        _example(function),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _example(function: Declaration) -> str:
    rows = [list(map(_shown, row)) for row in example_results()[function.name]]
    formula = f"`={function.example}`"
    if len(rows[0]) == 1:
        values = ", ".join(value for [value] in rows[:3])
        return f"{formula} gives {values}" + (f"... in {len(rows)} rows." if rows[1:] else ".")
    if len(rows) <= _LONGEST_SHOWN_WHOLE:
        return f"{formula} gives:\n\n{_table(rows[0], rows[1:])}"
    return f"{formula} gives {len(rows)} rows, starting:\n\n{_table(rows[0], rows[1:_ROWS_SHOWN])}"


def _shown(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.4g}"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference_page(), encoding="utf-8", newline="\n")
