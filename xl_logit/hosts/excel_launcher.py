"""The program that the Excel add-in starts. It serves under the class id that it is given.

conda's numpy crashes unless its environment was activated before the process began, and Excel
activates nothing. So in such a Python, this starts a second process with the PATH that it needs.
"""

import os
import subprocess
import sys
from pathlib import Path

# Those that `conda activate` puts on PATH.
_CONDA_FOLDERS = ("", "Library/mingw-w64/bin", "Library/usr/bin", "Library/bin", "Scripts", "bin")


def serve(class_id: str) -> int:
    home = Path(sys.base_prefix)
    if not (home / "conda-meta").is_dir():
        import xlwings  # only now, as it imports numpy

        xlwings.serve(class_id)
        return 0
    folders = [*(str(home / folder) for folder in _CONDA_FOLDERS), os.environ.get("PATH", "")]
    activated = os.environ | {"PATH": os.pathsep.join(folders), "CONDA_PREFIX": str(home)}
    program = "import sys, xlwings; xlwings.serve(sys.argv[1])"
    return subprocess.call([sys.executable, "-P", "-c", program, class_id], env=activated)


if __name__ == "__main__":
    sys.exit(serve(sys.argv[1]))
