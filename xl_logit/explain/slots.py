"""Sentences with named slots, written once for Python and for formulas.

A template is a format string. A slot for a number says how it is shown: `{share:.1%}` or
`{count:.0f}`. `fill` gives the text, and a workbook's `live` gives the same text as a formula.
"""

from collections.abc import Callable, Iterator, Mapping
from string import Formatter
from typing import Any

from xl_logit.explain.figures import percent, rounded


def fill(template: str, **slots: str | float) -> str:
    return "".join(in_turn(template, slots, {"%": percent, "f": rounded}))


def in_turn(
    template: str, slots: Mapping[str, Any], writers: Mapping[str, Callable[[Any, int], Any]]
) -> Iterator[Any]:
    """The words and the slots in turn. A number and its places go to its form's writer."""
    for words, name, form, _ in Formatter().parse(template):
        if words:
            yield words
        if name:
            yield writers[form[-1]](slots[name], int(form[1:-1])) if form else slots[name]
