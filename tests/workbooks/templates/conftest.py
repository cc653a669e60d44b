import pytest

from tests.support.needs import ROOT
from tests.support.open_workbook import OpenWorkbook

FIT = ROOT / "workbook_templates" / "fit.xlsx"
INPUTS = (
    "interaction_first",
    "interaction_second",
    "effect_typed_steps",
    "case_values",
    "sweep_predictor",
    "sweep_groups",
    "sweep_from",
    "sweep_step",
    "Score!F4:AZ1100",
)


@pytest.fixture(scope="session")
def open_fit(tmp_path_factory):
    workbook = OpenWorkbook(FIT, tmp_path_factory.mktemp("fit"), errors_only=["Rows"])
    yield workbook
    workbook.close()


@pytest.fixture
def paste(open_fit):
    """Clears the committed fit.xlsx, pastes rows, types inputs by name, and returns its cells."""

    def pasted(rows, switches=(), **typed):
        usual_event = '=IF(fit_usual_event=0;"";INDEX(fit_level_labels;fit_usual_event;1))'
        headers = [*rows[0][1:], *[None] * 20][:20] if rows else [None] * 20
        inputs = {
            "event": {"formula": usual_event},
            "threshold": 0.5,
            "confidence": 0.95,
            "switches": [[dict(switches).get(name, "Yes")] for name in headers],
            **({"Data!A1": rows} if rows else {}),
            **typed,
        }
        cells = open_fit.do(
            *(("clear", where) for where in ("Data!A1:Z20100", *INPUTS)),
            *(("paste", at, v if isinstance(v, list) else [[v]]) for at, v in inputs.items()),
        )
        assert [at for at in cells.errors() if not at.startswith("Data!")] == []
        return cells

    return pasted
