"""What if's inputs in fit.xlsx. A value is typed beside a name, so it cannot slide to another."""

from collections.abc import Mapping
from typing import Any

from xl_logit.workbooks.kit import Formula, OneOf, Page, SheetColumn, styles
from xl_logit.workbooks.labels import trimmed_text
from xl_logit.workbooks.templates.fit.sizes import MOST_LEVELS
from xl_logit.workbooks.templates.workings import first_where, grid, table

PICKS = 10
PICKED = styles.TEXT.but(wrap=False, shrink=True, format="@")
"""As text, or Excel reads a pick such as 1-30 as a date."""


def pick_case(
    case: Mapping[str, Any], page: Page, workings: Page, typed: list[Any]
) -> list[Formula]:
    """Writes the inputs. Returns each slot's value, of which `typed` are Python's."""
    names, values = ([*cells, *[None] * (PICKS - len(case))] for cells in (case, case.values()))
    unknown = 'IF(AND([@case_predictors]<>"",INDEX(pick_slots,{})=0),"Not in the model","")'
    notes = [Formula(unknown.format(pick), "") for pick in range(1, PICKS + 1)]
    either_list = OneOf("predictor_names", strict=False)
    columns = [
        SheetColumn("Pick a predictor", names, PICKED, name="case_predictors", rule=either_list),
        SheetColumn("Set it to", values, PICKED.as_input(), name="case_settings"),
        SheetColumn("", notes, styles.NOTE.but(colour=styles.ORANGE, indent=1)),
    ]
    inputs = page.table(columns)
    page.gap()

    name = trimmed_text("[@case_predictors]")
    slot = first_where(f'(predictor_names={name})*(predictor_names<>"")')
    table(workings, "pick", PICKS, {"pick_slots": slot})
    top = workings.row + 1
    grid(workings, "pick_levels", MOST_LEVELS, PICKS, _level)
    for pick in range(PICKS):
        levels = workings.sheet.area(top, workings.left + 1 + pick, MOST_LEVELS)
        page.sheet.validate(inputs["case_settings"][pick], OneOf(levels, strict=False))
    cell = "INDEX(case_settings,MATCH({0},pick_slots,0))"
    setting = f'IFERROR(IF({cell}="","",{cell}),"")'
    return [
        Formula(setting.format(slot), "" if value is None else value)
        for slot, value in enumerate(typed, start=1)
    ]


def _level(_: int, pick: int) -> str:
    slot = f"INDEX(pick_slots,{pick})"
    return f'IF({slot}=0,"",INDEX(level_labels,[@row],{slot}))'
