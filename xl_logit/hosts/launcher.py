"""The program that a spreadsheet starts: `launcher excel CLASS_ID`, or `launcher calc`.

On Windows, conda's numpy crashes unless its environment was activated before the process began,
and a spreadsheet activates nothing. So there, this starts itself again with the PATH that it needs.
"""

import os
import runpy
import subprocess
import sys
from pathlib import Path

# Those that `conda activate` puts on PATH.
_CONDA_FOLDERS = ("", "Library/mingw-w64/bin", "Library/usr/bin", "Library/bin", "Scripts", "bin")
_MARK = "XL_LOGIT_ACTIVATED"


def _needs_activating(home: Path) -> bool:
    return os.name == "nt" and (home / "conda-meta").is_dir() and _MARK not in os.environ


def _serve(host: str, *class_id: str) -> None:
    """Both servers import numpy, so neither is imported sooner."""
    if host == "calc":
        runpy.run_module("xl_logit.hosts.calc_server", run_name="__main__")
    else:
        import xlwings

        xlwings.serve(*class_id)


if __name__ == "__main__":
    if _needs_activating(home := Path(sys.base_prefix)):
        folders = (str(home / folder) for folder in _CONDA_FOLDERS)
        path = os.pathsep.join([*folders, *os.get_exec_path()])
        activated = os.environ | {"PATH": path, _MARK: "1"}
        again = [sys.executable, *sys.orig_argv[1:]]
        sys.exit(subprocess.call(again, env=activated, stdin=sys.stdin, stdout=sys.stdout))
    _serve(*sys.argv[1:])
