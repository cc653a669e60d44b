"""What a search made of each column, for the sheet Model."""

from collections import Counter

import numpy as np

from xl_logit.data.screening import Unusable
from xl_logit.model.findings import Findings
from xl_logit.reading.cells import POOLED_LEVEL
from xl_logit.terms.tables import LevelTable, NumberTable, Tables
from xl_logit.wording import counted
from xl_logit.workbooks.kit import Page, SheetColumn, styles
from xl_logit.workbooks.labels import short


def write_choices(page: Page, model: Findings, tables: Tables) -> None:
    page.heading("What the model makes of each predictor")
    names = model.strongest_first
    pairs = Counter(side.read.name for rule in tables.rules for side in rule.sides)
    forms = [
        _form(tables.predictors[name], two_valued=model.predictors[name].two_valued)
        for name in names
    ]
    columns = [
        SheetColumn("Predictor", list(map(short, names)), styles.TEXT),
        SheetColumn("Its table", forms, styles.TEXT, span=page.columns - 2),
        SheetColumn("Pairs it is in", [pairs[name] for name in names], styles.COUNT.as_fixed()),
    ]
    page.table(columns)
    if spare := sum(each.kind is Unusable.NO_HELP for each in model.left_out.values()):
        page.note(f"The search left out {counted(spare, 'other column')} that did not help.")


def _form(table: LevelTable | NumberTable, *, two_valued: bool) -> str:
    if isinstance(table, LevelTable):
        listed = table.log_odds[[level != POOLED_LEVEL for level in table.read.levels]]
        groups = len(np.unique(listed))
        pooled = f", pooled into {counted(groups, 'group')}" if groups < len(listed) else ""
        return counted(len(listed), "level") + pooled if table.log_odds.any() else "All zero"
    pieces = np.count_nonzero(table.slopes)
    if two_valued and pieces:
        forms = ["two values"]
    elif pieces:
        forms = ["a straight line" if pieces == 1 else f"a curve of {pieces} straight pieces"]
    else:
        forms = [counted(len(table.starts), "band")] if len(table.starts) > 1 else []
    if table.read.fill is not None and table.blank != table.at(np.array([table.read.fill]))[0]:
        forms.append("an effect for blanks")
    return ", and ".join(forms).capitalize() or "All zero"
