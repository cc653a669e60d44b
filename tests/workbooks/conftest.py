import pytest

from tests.support.reports import model_of
from xl_logit.workbooks.evaluation.judged_rows import Decision
from xl_logit.workbooks.report.build import build_report


@pytest.fixture
def write(tmp_path):
    def written(model, choices=None):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.xlsx"
        model = model_of(model) if isinstance(model, str) else model
        build_report(model, Decision(), choices=choices).save(path)
        return path

    return written
