"""Every input of the sheets Odds ratios, What if and Score, changed at once."""

import pytest

from tests.support import xlsx
from tests.support.cross_check import cross_check
from tests.support.reports import KINDS, model_of
from xl_logit.workbooks.prediction.choices import Choices

SWEEP_INPUTS = ("sweep_predictor", "sweep_from", "sweep_step", "sweep_groups")


def other_choices(model, sweep):
    """Every input changed, with the predictor at position `sweep` swept."""
    names = list(model.predictors)
    case = {name: item.stated_values[-1] for name, item in model.predictors.items()}
    swept = model.predictors[names[sweep]]
    new_rows = [["id", *names[::-1]], [1, *reversed(case.values())], [2] + ["?"] * len(names)]
    new_rows += [[3] + [None] * len(names), [4] + [-1] * len(names)]
    start, step = (None, None) if swept.levels else (swept.minimum, 0.75 * swept.step)
    steps = dict.fromkeys(range(len(model.odds_ratios)), 2.5)
    return Choices(
        0.8, steps, case, swept.name, start, step, names[(sweep + 1) % len(names)], new_rows
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("engine", "sweep"), [("libreoffice", 0), ("gnumeric", -1), ("ironcalc", -1)]
)
def test_every_formula_follows_every_input(write, kind, engine, sweep):
    choices = other_choices(model_of(kind), sweep)
    changes = {name: getattr(choices, name) for name in (*SWEEP_INPUTS, "confidence")}
    if not model_of(kind).shrunk:
        changes["effect_typed_steps"] = list(choices.steps.values())
    changes["case_values"] = list(choices.case.values())
    changes["Score!F4"] = choices.new_rows
    cross_check(xlsx.edit(write(kind), changes), engine, expected=write(kind, choices))
