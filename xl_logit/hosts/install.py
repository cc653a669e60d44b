"""Puts the add-in where Excel on Windows loads it at start-up, and takes it away again."""

import locale
import os
import sys
from importlib import import_module, metadata
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile

from pyopenvba.exceptions import PyOpenVBAError

from xl_logit.errors import OptionError
from xl_logit.hosts.excel_trial import try_server
from xl_logit.hosts.vba import INSTALLED_NAME, Python, xlwings_library
from xl_logit.hosts.xlam import is_current, write_xlam
from xl_logit.output import new_file

OTHER_ROUTES = (
    "The Excel add-in runs on Windows only. In Excel on a Mac or the web, use xl-logit as an "
    "xlwings Lite plugin (see docs/addin.md). For LibreOffice Calc, run "
    "'xl-logit addin build -o xl_logit.oxt' and open that file."
)
_CLOSE_EXCEL = (
    "'{}' cannot be changed, most likely because Excel has it open. Close every Excel window, "
    "end any Excel left in Task Manager, and run this again."
)
_STORE_PYTHON = (
    "Python from the Microsoft Store keeps the files that it writes where Excel cannot see them. "
    "Install Python from python.org, install xl-logit there, and run this again."
)
_TRIED = "Python was started as Excel will start it, and ran every function."
_FOREIGN_LETTERS = (
    "Excel cannot start '{}', as this Windows' language lacks some of its letters. Install "
    "xl-logit in a folder with a plain name, such as C:\\Python, and run this again."
)


def on_windows() -> bool:
    return sys.platform == "win32"


def this_python() -> Python:
    """The running interpreter, in its form that opens no console window."""
    windowless = Path(sys.executable).with_name("pythonw.exe")
    # pip puts the DLLs beside the environment's root, or in the user's own folder with --user.
    libraries = [file for file in metadata.files("xlwings") or [] if file.suffix == ".dll"]
    folders = [*(str(Path(file.locate()).resolve().parent) for file in libraries), sys.prefix]
    executable = str(windowless) if windowless.exists() else sys.executable
    return Python(_startable(executable), tuple(dict.fromkeys(folders)))


def _startable(executable: str) -> str:
    """xlwings' DLL takes its command in Windows' ANSI code page, which loses other letters."""
    if _is_ansi(executable):
        return executable
    if _is_ansi(short := import_module("win32api").GetShortPathName(executable)):
        return str(short)
    raise OptionError(_FOREIGN_LETTERS.format(executable))


def _is_ansi(text: str) -> bool:
    code_page = locale.getencoding()
    return text.encode(code_page, "replace").decode(code_page) == text


def chosen_python(executable: str | None) -> Python:
    """The Python for a built file. A bare name is looked up on PATH when Excel starts it."""
    if executable is None:
        return this_python() if on_windows() else Python("pythonw.exe")
    path = PureWindowsPath(executable)
    if '"' in executable or not (path.is_absolute() or path.name == executable):
        raise OptionError(
            f"'{executable}' is not a full Windows path. Give one such as C:\\Python\\pythonw.exe."
        )
    return Python(executable, tuple(map(str, path.parents[:2])) if path.is_absolute() else ())


def installed_path() -> Path:
    if not on_windows():
        raise OptionError(OTHER_ROUTES)
    return Path(os.environ["APPDATA"], "Microsoft", "Excel", "XLSTART", INSTALLED_NAME)


def install() -> str:
    path = installed_path()
    if "WindowsApps" in PureWindowsPath(sys.base_prefix).parts:
        raise OptionError(_STORE_PYTHON)
    python = this_python()
    _try(python, "The add-in was not installed.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OptionError(f"'{path.parent}' cannot be created: {error.strerror}.") from error
    try:
        with new_file(path, force=True) as file:
            write_xlam(file, python)
    except OptionError as error:
        if isinstance(error.__cause__, PermissionError):
            raise OptionError(_CLOSE_EXCEL.format(path)) from error
        raise
    return (
        f"Installed {path}\n{_TRIED}\nRestart Excel and type =LOGIT_FIT( in any workbook. "
        "Help, on the Logit tab, checks every function."
    )


def _try(python: Python, consequence: str) -> None:
    _, library = xlwings_library(64 if sys.maxsize > 2**32 else 32)
    try:
        try_server(python.server_command, library, python.library_folders)
    except OptionError as error:
        raise OptionError(f"{consequence} {error}") from error


def uninstall() -> str:
    path = installed_path()
    try:
        path.unlink()
    except FileNotFoundError:
        return "The add-in is not installed, so there is nothing to remove."
    except PermissionError as error:
        raise OptionError(_CLOSE_EXCEL.format(path)) from error
    return f"Removed {path}"


def status() -> str:
    if not on_windows():
        return OTHER_ROUTES
    path, python = installed_path(), this_python()
    if not path.exists():
        return "The add-in is not installed. Run: xl-logit addin install"
    try:
        current = is_current(path, python)
    except (PyOpenVBAError, BadZipFile):
        return f"{path} is damaged. Run: xl-logit addin install"
    if current:
        _try(python, f"{path} is installed, but will not work.")
        return f"Installed and up to date: {path}\nIt runs {python.executable}\n{_TRIED}"
    return (
        f"Installed, but for another Python or another version of xl-logit or xlwings: {path}\n"
        "Close Excel and run: xl-logit addin install"
    )
