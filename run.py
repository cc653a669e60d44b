"""Sets xl_logit up in .venv and runs it. Needs only Python 3.11 or newer.

python run.py example    write a report from the bundled example of churn
python run.py test       run the tests; further arguments go to pytest
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
ENGINES = {"LibreOffice": "soffice", "gnumeric": "ssconvert"}
DEBIAN_PACKAGES = ["libreoffice-calc", "python3-uno", "gnumeric", "postgresql"]


def run(*command: "str | Path") -> None:
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def install(extras: str = "") -> None:
    print(f"Installing xl_logit into {ENVIRONMENT}", flush=True)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}")


def install_engines() -> None:
    """With apt, as root or through a sudo that asks for no password."""
    if not shutil.which("apt-get") or _has_debian_packages():
        return
    as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    if as_root and not shutil.which("sudo"):
        return
    print("Installing LibreOffice, gnumeric and PostgreSQL", flush=True)
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if subprocess.call([*apt, "update"]) == 0:
        command = [*apt, "install", "--no-install-recommends", *DEBIAN_PACKAGES]
        subprocess.call(command, stdout=subprocess.DEVNULL)


def _has_debian_packages() -> bool:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ", *DEBIAN_PACKAGES]
    states = subprocess.run(query, capture_output=True, text=True, check=False).stdout
    return states.split() == ["installed"] * len(DEBIAN_PACKAGES)


def example() -> None:
    install()
    data = Path("examples", "customers.csv")
    run(
        PYTHON,
        "-m",
        "xl_logit",
        "report",
        data,
        "--outcome",
        "Churned",
        "--cost-fp=25",
        "--cost-fn=100",
    )
    print(f"For your own data: {SCRIPTS / 'xl-logit'} report DATA.xlsx --outcome COLUMN")


def test(*arguments: str) -> None:
    install("[test]")
    install_engines()
    if absent := [name for name, program in ENGINES.items() if not shutil.which(program)]:
        print(
            f"Not on the PATH, and could not be installed: {' and '.join(absent)}. Tests that need "
            "them are skipped, and listed at the end. ironcalc still cross-checks the report.",
            flush=True,
        )
    run(PYTHON, "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", *arguments)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("xl_logit needs Python 3.11 or newer.")
    if sys.argv[1:] == ["example"]:
        example()
    elif sys.argv[1:2] == ["test"]:
        test(*sys.argv[2:])
    else:
        sys.exit(__doc__)
