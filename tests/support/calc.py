"""A real LibreOffice Calc, in a profile of its own, with the extension installed."""

import os
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import openpyxl
from openpyxl.worksheet.formula import ArrayFormula

from tests.support import libreoffice
from tests.support.needs import require
from tests.support.workers import Worker
from tests.support.xlsx import Cells
from xl_logit.workbooks.kit import Error

WORKER = Path(__file__).with_name("calc_worker.py")


class Calc:
    def __init__(self, worker):
        self._worker = worker

    def ask(self, action, **request):
        return self._worker.ask({"action": action, **request})

    def open_workbook(self, path, **request):
        arrays = [
            (sheet.title, cell.value.ref, cell.value.text.replace(",", ";"))
            for sheet in openpyxl.load_workbook(path)
            for row in sheet
            for cell in row
            if isinstance(cell.value, ArrayFormula) and "!" not in cell.value.text
        ]
        return self.cells("enter_again", path=path, arrays=arrays, **request)

    def cells(self, action, **request):
        values = {}
        for sheet, found in self.ask(action, **request).items():
            for row, cells in enumerate(found["rows"], 1):
                values |= {(sheet, row, column): cell for column, cell in enumerate(cells, 1)}
            values |= {(sheet, r + 1, c + 1): Error(code) for r, c, code in found["errors"]}
        return Cells(values, {})


@contextmanager
def _running(profile):
    soffice, python = libreoffice.installation()
    # Calc's own Python takes its home from the first python3 on PATH, such as an active venv's.
    env = os.environ | {"PATH": os.pathsep.join([str(Path(python).parent), os.environ["PATH"]])}
    command = [python, WORKER, soffice, profile]
    with closing(Worker(command, cwd=profile, env=env)) as worker:
        yield Calc(worker)


@contextmanager
def calc_with(extension):
    require(libreoffice.installation(), "LibreOffice")
    with tempfile.TemporaryDirectory(
        prefix="xl-logit-calc-", ignore_cleanup_errors=True
    ) as profile:
        with _running(profile) as calc:
            assert calc.ask("install", extension=extension) == "xl-logit"
        with _running(profile) as restarted:
            yield restarted
