"""These tests run in a Windows Python. .ci/check-windows sets it up, with a conda environment."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest


@dataclass(frozen=True)
class Terminal:
    """A prompt at which one environment is active."""

    home: Path
    addin: Path
    folders: tuple[Path, ...]

    def run(self, *arguments, **variables):
        path = os.pathsep.join([*map(str, self.folders), os.environ["PATH"]])
        return subprocess.run(
            [self.home / "Scripts" / "xl-logit.exe", *arguments],
            env=os.environ | {"PATH": path, "APPDATA": str(self.addin.parents[3])} | variables,
            capture_output=True,
            text=True,
            timeout=240,
        )

    def says(self, *arguments):
        finished = self.run(*arguments)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout


def _terminal(folders, home, *on_path):
    addin = folders.mktemp("Données d'été") / "Microsoft" / "Excel" / "XLSTART" / "xl_logit.xlam"
    return Terminal(home, addin, tuple(home / folder for folder in on_path))


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    return _terminal(tmp_path_factory, Path(sys.prefix), "Scripts")


@pytest.fixture(scope="module")
def conda(tmp_path_factory):
    home = Path(os.environ["XL_LOGIT_CONDA"])
    return _terminal(tmp_path_factory, home, "", "Library/bin", "Scripts")


@pytest.fixture(scope="module", params=["venv", "conda"])
def terminal(request):
    return request.getfixturevalue(request.param)
