"""The add-in's VBA modules: those in addin/excel, and three written for this install."""

import re
import struct
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby

from xl_logit.addin_sources import source
from xl_logit.functions.declaration import CATEGORY, Argument, Declaration
from xl_logit.udfs import FUNCTIONS

INSTALLED_NAME = "xl_logit.xlam"
_STANDARD_MODULES = ("Bridge", "CellData", "Dialogs", "Links", "RibbonActions")
CLASS_MODULES = ("ThisWorkbook", "Watcher")
_HIDDEN = "Option Explicit\nOption Private Module\n"


@dataclass(frozen=True)
class Python:
    """The interpreter that Excel is to start, and the folders that may hold xlwings' DLL."""

    executable: str
    library_folders: tuple[str, ...] = ()

    @property
    def server_command(self) -> str:
        """-P keeps the current folder off the import path. The DLL fills in $(CLSID)."""
        return f'"{self.executable}" -P -m xl_logit.hosts.launcher excel $(CLSID)'


def modules(python: Python) -> dict[str, str]:
    """Each module's source by its name, with the line ends that VBA needs."""
    sources = {name: source("excel", f"{name}.bas") for name in _STANDARD_MODULES}
    sources["Functions"] = "Option Explicit\n" + "".join(map(_wrapper, FUNCTIONS.values()))
    sources["Descriptions"] = _descriptions()
    sources["Installation"] = _installation(python)
    sources |= {name: source("excel", f"{name}.cls") for name in CLASS_MODULES}
    return {name: text.replace("\n", "\r\n") for name, text in sources.items()}


def literal(text: str) -> str:
    """A VBA expression for any text. Source is stored in one code page, so it is kept to ASCII."""
    parts = []
    for plain, run in groupby(text, lambda character: " " <= character <= "~"):
        characters = "".join(run)
        if plain:
            parts.append('"' + characters.replace('"', '""') + '"')
        else:
            units = struct.iter_unpack("<H", characters.encode("utf-16-le"))
            parts += [f"ChrW({unit})" for (unit,) in units]
    return " & ".join(parts) or '""'


def _wrapper(function: Declaration) -> str:
    parameters = ", ".join(map(_parameter, function.arguments))
    names = ", ".join(argument.vba_name for argument in function.arguments)
    return (
        f"\nPublic Function {function.name}({parameters}) As Variant\n"
        f'    {function.name} = Calculated("{function.name}", Array({names}))\n'
        "End Function\n"
    )


def _parameter(argument: Argument) -> str:
    return f"{'Optional ' if argument.optional else ''}ByVal {argument.vba_name} As Variant"


def _descriptions() -> str:
    """Registers the help that Excel's function wizard shows."""
    lines = [_HIDDEN, "Public Sub DescribeFunctions()", "    Dim helps() As String"]
    for function in FUNCTIONS.values():
        lines += ["", f"    ReDim helps(1 To {len(function.arguments)})"]
        for position, argument in enumerate(function.arguments, 1):
            lines.append(f"    helps({position}) = {literal(argument.help)}")
        lines.append(
            f'    Application.MacroOptions Macro:="\'" & ThisWorkbook.Name & "\'!{function.name}", '
            f"Description:={literal(function.help)}, Category:={literal(CATEGORY)}, "
            "ArgumentDescriptions:=helps"
        )
    return "\n".join([*lines, "End Sub", ""])


def _installation(python: Python) -> str:
    folders = ", ".join(map(literal, python.library_folders))
    return (
        f"{_HIDDEN}\n#If Win64 Then\n{_library(64)}#Else\n{_library(32)}#End If\n\n"
        f"Public Const INSTALLED_NAME As String = {literal(INSTALLED_NAME)}\n\n"
        "Public Function ServerCommand() As String\n"
        f"    ServerCommand = {literal(python.server_command)}\n"
        "End Function\n\n"
        "Public Function LibraryFolders() As Variant\n"
        f"    LibraryFolders = Array({folders})\n"
        "End Function\n"
    )


def _library(bits: int) -> str:
    declaration, name = xlwings_library(bits)
    return f'    Public {declaration}\n    Public Const XLWINGS_LIBRARY As String = "{name}"\n'


def xlwings_library(bits: int) -> tuple[str, str]:
    """The installed xlwings' own declaration of its DLL, and its name, which holds the version."""
    theirs = (files("xlwings") / "xlwings.bas").read_text(encoding="utf-8")
    pattern = rf'Declare PtrSafe Function XLPyDLLActivateAuto Lib "(xlwings{bits}[^"]+)".*'
    [(declaration, name)] = re.findall(f"({pattern})", theirs)
    return declaration, name
