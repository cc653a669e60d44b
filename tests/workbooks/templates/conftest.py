import pytest

from tests.support.open_workbook import OpenWorkbook
from tests.support.pasting import FIT, WORKINGS

INPUTS = (
    "interaction_first",
    "interaction_second",
    "switch_headers",
    "switches",
    "step_headers",
    "typed_steps",
    "case_predictors",
    "case_settings",
    "sweep_predictor",
    "sweep_groups",
    "sweep_from",
    "sweep_step",
    "Score!F4:AZ1100",
)
USUAL = {
    "outcome": {"formula": "=INDEX(column_headers;1)"},
    "event": {"formula": '=IF(fit_usual_event=0;"";INDEX(outcome_labels;fit_usual_event))'},
    "threshold": 0.5,
    "confidence": 0.95,
    "list_order": "No outcome yet first",
    "list_from": 1,
}


@pytest.fixture(scope="session")
def open_fit(tmp_path_factory):
    workbook = OpenWorkbook(FIT, tmp_path_factory.mktemp("fit"), errors_only=WORKINGS)
    yield workbook
    workbook.close()


@pytest.fixture
def paste(open_fit):
    """Clears the committed fit.xlsx, pastes rows, types inputs by name, and returns its cells."""

    def pasted(rows, switches=(), **typed):
        inputs = USUAL | ({"Data!A1": rows} if rows else {})
        if switches:
            inputs["switch_headers"] = [[header] for header in switches]
            inputs["switches"] = [[switch] for switch in switches.values()]
        cells = open_fit.do(
            *(("clear", where) for where in ("Data!A1:BZ20100", *INPUTS)),
            *(
                ("paste", at, value if isinstance(value, list) else [[value]])
                for at, value in (inputs | typed).items()
            ),
        )
        assert [at for at in cells.errors() if not at.startswith("Data!")] == []
        return cells

    return pasted
