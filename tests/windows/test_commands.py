import json
import shutil
import subprocess

import pytest

from tests.support import xlsx
from tests.support.constructs import unvouched
from tests.support.needs import EXAMPLES
from tests.support.sheet_rows import CHURNED, TENURE

AUC_IN_R = 0.8297267


@pytest.fixture
def folder(tmp_path):
    place = tmp_path / "Mes données 李"
    shutil.copytree(EXAMPLES, place)
    return place


def test_a_report_scores_new_rows_as_its_own_formulas_do(terminal, folder):
    data, report, scored = (folder / name for name in ("churn.csv", "été.xlsx", "noté.xlsx"))
    terminal.says("report", data, "--outcome", "churned", "-o", report)
    assert "noté.xlsx" in terminal.says("score", report, data, "-o", scored)
    cells = xlsx.read(report)
    assert cells["model_auc"] == pytest.approx(AUC_IN_R)
    assert unvouched(report) == []
    values = xlsx.read(scored).values
    sheet, top, column = next(at for at, cell in values.items() if str(cell).startswith("Prob"))
    found = [values[sheet, top + row, column] for row in range(1, 301)]
    assert found == pytest.approx(cells["probability"])


def test_a_report_that_is_open_is_left_as_it_is(venv, folder):
    report = folder / "report.xlsx"
    report.write_text("mine")
    with report.open():
        refused = venv.run(
            "report", folder / "customers.csv", "--outcome", "Churned", "-o", report, "--force"
        )
    assert "Excel" in refused.stderr
    assert (refused.returncode, report.read_text()) == (1, "mine")


def test_calcs_worker_runs_with_no_environment_active(conda):
    command = [conda.home / "python.exe", "-E", "-P", "-m", "xl_logit.hosts.launcher", "calc"]
    request = json.dumps(["LOGIT_FIT", [[CHURNED, 301], [TENURE, 301]]])
    answer = subprocess.run(command, input=request, capture_output=True, text=True, timeout=240)
    assert json.loads(answer.stdout)[2][:2] == ["tenure", pytest.approx(-0.0845857)]
