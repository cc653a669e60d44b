"""Lays text out for a terminal."""

import textwrap
from collections.abc import Mapping, Sequence

from xl_logit.wording import printable, shortened

Rows = Sequence[Sequence[str]]
_LONGEST_LABEL = 44
_LEAST_REMARK = 24


def paragraph(text: str, width: int, bullet: str = "") -> list[str]:
    # Held together while wrapping, so that no line ends in the middle of "Churn = Yes".
    tied = printable(text).replace(" = ", "\u00a0=\u00a0")
    lines = textwrap.wrap(
        tied,
        max(width, 40),
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_on_hyphens=False,
    )
    return [line.replace("\u00a0", " ") for line in lines]


def bullets(sentences: Sequence[str], width: int) -> list[str]:
    return [line for sentence in sentences for line in paragraph(sentence, width, "- ")]


def under_headings(sections: Mapping[str, Sequence[str]]) -> str:
    """A section with no lines is left out."""
    blocks = ([title, "-" * len(title), *lines] for title, lines in sections.items() if lines)
    return "\n\n".join(map("\n".join, blocks))


def text_table(rows: Rows, width: int, remarks: Sequence[str] = ()) -> list[str]:
    """Labels to the left and figures to the right. A long label gets a line of its own.

    Each row's remark follows it, cut short to fit.
    """
    longest, *sizes = (max(map(len, cells)) for cells in zip(*rows, strict=True))
    spare = width - sum(sizes) - 2 * len(sizes)
    room = min(longest, _LONGEST_LABEL, max(spare - _LEAST_REMARK * bool(remarks), 12))
    lines = []
    for (label, *cells), remark in zip(rows, remarks or [""] * len(rows), strict=True):
        if len(label) > room:
            lines.append(printable(label))
        start = "" if len(label) > room else printable(label)
        figures = (cell.rjust(size) for cell, size in zip(cells, sizes, strict=True))
        ending = printable(shortened(remark, max(spare - room, _LEAST_REMARK) - 2))
        lines.append("  ".join([start.ljust(room), *figures, ending]).rstrip())
    return lines
