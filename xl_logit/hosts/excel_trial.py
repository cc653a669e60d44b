"""Does once what addin/excel/Bridge.bas does, to learn whether the add-in will work.

It runs as a program of its own, in the environment that Windows gives to Excel. A terminal's may
hold settings that Excel will lack. The server ends when this program does.
"""

import ctypes
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from xl_logit.errors import OptionError

_SECONDS_ALLOWED = 180  # xlwings' DLL gives up after 120
_START_IF_NEEDED = 1
_SERVER_MODULE = "xl_logit.hosts.excel_server"
_NO_LIBRARY = (
    "Excel starts Python through xlwings' DLL, and this Python has none that loads: {}. xlwings "
    "ships it only for x64 Python. On an ARM or 32-bit Python, install the 64-bit (x64) one from "
    "python.org and install xl-logit there. Otherwise run: pip install --force-reinstall "
    "--no-deps xlwings"
)
_FAILED = (
    "Python does not work when it is started as Excel starts it. {}\nExcel sees nothing that is "
    "set only in this terminal, such as PYTHONPATH. Install xl-logit in a new environment, and "
    "run 'xl-logit addin install' from there."
)


class _Variant(ctypes.Structure):
    _fields_ = (("kind", ctypes.c_uint64), ("pointer", ctypes.c_void_p), ("_", ctypes.c_void_p))


def try_server(command: str, library: str, folders: tuple[str, ...]) -> None:
    """Raises an error that says what failed, unless the server starts and runs every function."""
    try:
        trial = subprocess.run(
            [sys.executable, "-P", "-X", "utf8", "-m", __name__, command, library, *folders],
            env=_environment_of_a_new_program(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS_ALLOWED,
            check=False,
        )
    except ImportError as error:
        raise OptionError(_FAILED.format(f"pywin32 does not load: {error}")) from error
    except subprocess.TimeoutExpired as error:
        silence = f"It gave no answer in {_SECONDS_ALLOWED} seconds."
        raise OptionError(_FAILED.format(silence)) from error
    if trial.returncode:
        last_words = trial.stderr.strip().rpartition("\n")[2] or "It crashed."
        raise OptionError(trial.stdout.strip() or _FAILED.format(last_words))


def _environment_of_a_new_program() -> dict[str, str]:
    security, profile = import_module("win32security"), import_module("win32profile")
    this_process = import_module("win32api").GetCurrentProcess()
    user = security.OpenProcessToken(this_process, security.TOKEN_QUERY | security.TOKEN_DUPLICATE)
    return dict(profile.CreateEnvironmentBlock(user, False))


def _load(library: str, folders: list[str]) -> Any:
    failure = f"{library} is missing"
    for path in (Path(folder, library) for folder in folders):
        if path.exists():
            try:
                return vars(ctypes)["WinDLL"](str(path))
            except OSError as error:
                failure = f"{path} gave '{error}'"
    raise OptionError(_NO_LIBRARY.format(failure))


def _start_and_call(command: str, library: str, *folders: str) -> None:
    dll, com, server = _load(library, list(folders)), import_module("pythoncom"), _Variant()
    if dll.XLPyDLLActivateAuto(ctypes.byref(server), command.encode("mbcs"), _START_IF_NEEDED):
        raise OptionError(_FAILED.format(ctypes.wstring_at(server.pointer).partition("\n")[0]))
    dispatch = com.ObjectFromAddress(server.pointer, com.IID_IDispatch)
    try:
        method = dispatch.GetIDsOfNames("CallUDF")
        dispatch.Invoke(method, 0, com.DISPATCH_METHOD, True, _SERVER_MODULE, "run_examples", ())
    except com.com_error as error:
        # The DLL turns a traceback upside down. With no traceback, the process has gone.
        traceback = (error.excepinfo and error.excepinfo[2]) or "It crashed."
        raise OptionError(_FAILED.format(traceback.partition("\n")[0])) from error


if __name__ == "__main__":
    try:
        _start_and_call(*sys.argv[1:])
    except OptionError as problem:
        print(problem)
        sys.exit(1)
