"""Runs a command from this checkout and from the released version, which git supplies."""

import io
import os
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

RELEASE = "c823008"
CHECKOUT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    peak_megabytes: float


def unpack_release(folder):
    archive = subprocess.check_output(["git", "archive", RELEASE, "xl_logit"], cwd=CHECKOUT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / "released")
    return folder / "released"


def cost(version, *arguments):
    """Start-up included. `version` is the folder that holds the package. Linux only."""
    command = [sys.executable, "-m", "xl_logit", *arguments]
    settings = os.environ | {"PYTHONPATH": str(version)}
    with subprocess.Popen(command, cwd=version, env=settings, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 0, command
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)
