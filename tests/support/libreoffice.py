"""One LibreOffice for the whole test run, started when first needed."""

import atexit
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from tests.support.workers import Worker

WORKER = Path(__file__).with_name("libreoffice_worker.py")
USUAL_PLACES = (
    "soffice",
    "C:/Program Files/LibreOffice/program/soffice.exe",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
)


@cache
def installation():
    """LibreOffice's program and a Python that can drive it, or None."""
    soffice = next(filter(None, map(shutil.which, USUAL_PLACES)), None)
    if soffice is None:
        return None
    folder = Path(soffice).resolve().parent
    pythons = (folder / "python", folder.parent / "Resources/python", "/usr/bin/python3")
    for python in filter(None, map(shutil.which, pythons)):
        if subprocess.run([python, "-c", "import uno"], capture_output=True).returncode == 0:
            return soffice, python
    return None


@cache
def _worker():
    soffice, python = installation()
    profile = tempfile.mkdtemp(prefix="xl-logit-office-")
    worker = Worker([python, WORKER, soffice, profile], cwd=profile)
    atexit.register(shutil.rmtree, profile, ignore_errors=True)
    atexit.register(worker.close)
    return worker


def ask(path, **request):
    try:
        return _worker().ask({"path": str(path.resolve()), **request})
    except RuntimeError:
        _worker.cache_clear()
        raise


def processor_seconds():
    """Spent by LibreOffice so far. Without Linux's /proc, the clock stands in."""
    session, ticks = str(_worker().process.pid), 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            ticks += (int(fields[11]) + int(fields[12])) * (fields[3] == session)
    return ticks / os.sysconf("SC_CLK_TCK") if ticks else time.perf_counter()


def recalculation_seconds(path, repeats=3):
    """How long each of several full recalculations takes, loading apart."""
    return ask(path, recalculations=repeats)["seconds"]


def export(path, target, pages=None):
    """Recalculate, then save as a workbook or as the first `pages` of a .pdf."""
    filters = {".xlsx": "Calc MS Excel 2007 XML", ".ods": "calc8", ".pdf": "calc_pdf_Export"}
    filters |= {".xls": "MS Excel 97", ".xlsm": "Calc MS Excel 2007 VBA XML"}
    ask(path, export=str(target.resolve()), export_filter=filters[target.suffix], pages=pages)
    return target
