"""odds.xlsx, with coefficients typed into the committed file."""

from dataclasses import asdict, fields

import pytest

from tests.support import xlsx
from tests.support.cross_check import cross_check
from tests.support.engines import each_engine, recalculate
from tests.support.needs import ROOT
from xl_logit.workbooks.templates.odds import Typed, build

ODDS = ROOT / "workbook_templates" / "odds.xlsx"
ONE_LINE = {"group_coefficient": None, "interaction": None}
EMPTY = Typed(**{field.name: None for field in fields(Typed)})


def typed_in(tmp_path, **changes):
    return recalculate(xlsx.edit(ODDS, changes, into=tmp_path))


def first_table(cells):
    """The rows of the first line's table by the predictor's value, without their empty cells."""
    top, left = next(at[1:] for at, value in cells.values.items() if value == "Difference")
    rows = (
        [cells.values.get(("Odds", row, column)) for column in range(left - 2, left + 8)]
        for row in range(top + 1, top + 14)
    )
    return {row[0]: row[1:] for row in rows}


@each_engine
@pytest.mark.parametrize(
    "typed",
    [
        Typed(),
        Typed(intercept=-10, slope=0.4, first_value=19, **ONE_LINE),
        Typed(predictor_name="=1+1", group_name=None, interaction=None, step=-2.5),
        Typed(slope=80, first_value=-12, step=2, typed_probability=1, typed_log_odds=900),
        Typed(slope=0, interaction=0, typed_odds=0),
        EMPTY,
    ],
    ids=["example", "one line", "parallel", "extreme", "flat", "empty"],
)
def test_every_formula_follows_what_is_typed(tmp_path, engine, typed):
    build(typed).save(tmp_path / "expected.xlsx")
    changes = {
        name: value for name, value in asdict(typed).items() if value != getattr(Typed, name)
    }
    edited = xlsx.edit(ODDS, changes, into=tmp_path)
    assert not cross_check(edited, engine, expected=tmp_path / "expected.xlsx").errors()


def test_each_step_multiplies_the_odds_by_the_same_amount(tmp_path):
    cells = typed_in(tmp_path, intercept=-10, slope=0.4, first_value=20)
    table = first_table(cells)
    assert cells["line_even_odds"] == [pytest.approx(25), ""]
    assert cells["line_odds_ratios"][0] == pytest.approx(1.4918, abs=5e-5)
    odds = [table[x][3] for x in range(26, 32)]
    assert odds == pytest.approx([1.49, 2.23, 3.32, 4.95, 7.39, 11.02], abs=5e-3)
    assert table[26][2] == "–", "a ratio to log-odds of 0 is undefined"


def test_the_age_table_has_its_differences_and_ratios(tmp_path):
    cells = typed_in(tmp_path, intercept=10.12, slope=-0.32, first_value=30)
    table = first_table(cells)
    assert [[round(value, 3) for value in table[age][::3]] for age in range(30, 35)] == [
        [0.520, 1.682, 0.627],
        [0.200, 1.221, 0.550],
        [-0.120, 0.887, 0.470],
        [-0.440, 0.644, 0.392],
        [-0.760, 0.468, 0.319],
    ]
    wanted = [0.200, -0.320, 0.385, 1.221, -0.461, 0.726, 0.550, -0.077, 0.877]
    assert table[31] == pytest.approx(wanted, abs=5e-4)
    assert cells["line_even_odds"][0] == pytest.approx(31.6, abs=0.05)
    assert cells["line_changes"][0] == pytest.approx(-0.27, abs=0.005)


def test_the_example_gives_each_groups_line_and_where_they_cross(tmp_path):
    cells = typed_in(tmp_path)
    assert cells["line_changes"] == pytest.approx([-0.45, -0.16], abs=0.005)
    assert cells["line_crossings"][1] == pytest.approx(29.7, abs=0.05)
    assert cells["line_equations"] == ["18.16 − 0.59 × Age", "5.97 − 0.18 × Age"]


def test_the_converter_goes_every_way(tmp_path):
    cells = typed_in(tmp_path, typed_probability=0.2, typed_odds=3, typed_log_odds=0)
    assert cells["converted_probability"] == pytest.approx([0.2, 0.75, 0.5])
    assert cells["converted_odds"] == pytest.approx([0.25, 3, 1])
    assert cells["converted_log_odds"] == pytest.approx([-1.386294, 1.098612, 0], abs=1e-6)


def test_a_pasted_word_is_never_read_as_zero(tmp_path):
    cells = typed_in(tmp_path, interaction="0.41 (0.12)")
    assert cells["line_odds_ratios"] == ["", ""]
    assert "numbers only" in cells.text("Odds")
    assert not cells.errors()
