"""A built add-in's VBA, running in pyopenvba's model of Excel against xlwings' COM server.

Stood in for: the dialogs, the calls into Windows DLLs, and COM's conversion of values.
tests/windows puts the real DLLs and COM in place of the last two.
"""

import inspect
import re
import shutil
from decimal import Decimal
from pathlib import Path

from pyopenvba import ExcelFile
from pyopenvba.apps.excel import ExcelApplication
from pyopenvba.interpreter import (
    EMPTY,
    MISSING,
    VBAArray,
    VBACurrency,
    VBADate,
    VBAErrorValue,
    VBAInt,
    VBAObject,
    member,
    method,
)
from pyopenvba.interpreter._objects import MemberSpec

from tests.support import windows_xlwings as com

_KINDS = {"ThisWorkbook": "document", "Sheet1": "document", "Watcher": "class"}
_DLLS = """
Function XLPyDLLActivateAuto(ByRef result, ByVal command As String, ByVal mode As Long) As Long
    result = Windows_.Launch(command, mode)
    If result = "" Then
        Set result = Windows_
    Else
        XLPyDLLActivateAuto = -1
    End If
End Function
Function StrPtr(ByVal text As String) As String
    StrPtr = text
End Function
Function LoadLibraryW(ByVal fileName As String) As Long
    LoadLibraryW = Windows_.LoadLibrary(fileName)
End Function
Function MessageBoxW(ByVal owner, ByVal message As String, ByVal title As String, ByVal style)
    Screen_.Show message
End Function
"""


def from_vba(value):
    """A VBA value as pywin32 hands it to Python."""
    if isinstance(value, VBAArray):
        spans = [range(low, high + 1) for low, high in value.bounds]
        if len(spans) == 1:
            return tuple(from_vba(value.get([at])) for at in spans[0])
        return tuple(tuple(from_vba(value.get([r, c])) for c in spans[1]) for r in spans[0])
    if isinstance(value, VBAErrorValue):
        return com.MISSING if value.number == 448 else com.com_error(value.number)
    if isinstance(value, VBADate):
        return com.ComDate.fromisoformat(f"{value.to_datetime().isoformat()}+00:00")
    if isinstance(value, VBACurrency):
        return Decimal(str(value))
    if value is EMPTY or value is MISSING:
        return None if value is EMPTY else com.MISSING
    assert isinstance(value, str | int | float), f"{value!r} would reach Python as a COM object"
    return int(value) if isinstance(value, VBAInt) else value


def to_vba(value):
    """Python's answer as pywin32 hands it to VBA. A tuple would be taken for ByRef results."""
    if not isinstance(value, list):
        assert type(value) in (str, float), f"{value!r} is not a plain value"
        return value
    if not isinstance(value[0], list):
        return VBAArray([(0, len(value) - 1)], items=list(map(to_vba, value)))
    by_column = [to_vba(cell) for column in zip(*value, strict=True) for cell in column]
    return VBAArray([(0, len(value) - 1), (0, len(value[0]) - 1)], items=by_column)


class Screen(VBAObject):
    """What the user is shown, and the answers that they will type."""

    def __init__(self):
        self.shown, self.answers = [], []

    @method(name="Show")
    def show(self, message):
        self.shown.append(message)

    def input_box(self, Prompt, Title, Default, Type):  # noqa: N803
        assert len(Prompt) <= 255, "Excel refuses a longer prompt"
        self.shown.append(Prompt)
        return self.answers.pop(0) if self.answers else Default


class Windows(VBAObject):
    def __init__(self, server):
        self.server, self.python_starts = server, True
        self.commands, self.libraries, self.sent = [], [], []

    @method(name="Launch")
    def launch(self, command, mode):
        self.commands.append(command)
        return "" if self.python_starts else "Could not create Python process."

    @method(name="LoadLibrary")
    def load_library(self, name):
        self.libraries.append(name)
        return VBAInt(int("Scripts" not in name), "Long")

    @method(name="CallUDF")
    def call_udf(self, module, name, arguments):
        self.sent.append(from_vba(arguments))
        return to_vba(self.server.CallUDF(module, name, self.sent[-1]))


class Button(VBAObject):
    vba_type_name = "IRibbonControl"

    def __init__(self, tag=""):
        self._tag = tag

    @member(name="Tag")
    def tag(self):
        return self._tag


def add_method(patch, owner, name, function):
    """Give one of the model's classes a method of Excel's that it lacks."""
    parameters = tuple(inspect.signature(function).parameters)[1:]
    spec = MemberSpec(name, "method", getter=function, parameters=parameters)
    patch.setitem(type(owner)._vba_members, name.lower(), spec)


class Excel(ExcelApplication):
    def __init__(self, xlam, windows, patch):
        super().__init__()
        self.add_workbook()
        self.windows, self.screen = windows, Screen()
        ours = {"windows_": windows, "screen_": self.screen}
        find = self.interpreter.host.global_object
        self.interpreter.host.global_object = lambda name: ours.get(name) or find(name)

        def input_box(_, Prompt, Title, Default, Type):  # noqa: N803
            return self.screen.input_box(Prompt, Title, Default, Type)

        add_method(patch, self.application, "InputBox", input_box)
        add_method(patch, self.application, "Hwnd", lambda _: VBAInt(1, "Long"))
        with ExcelFile(xlam) as addin:
            modules = addin.vba_modules()
        for name, code in modules.items():
            # The interpreter has no events, so tests call the handlers themselves.
            code = re.sub(r".* Declare PtrSafe .*|WithEvents ", "", code)
            code = re.sub(r"Private (?=Sub (ExcelEvents|Workbook)_|activeWatcher)", "Public ", code)
            self.add_module(code, name=name, kind=_KINDS.get(name, "standard"))
        self.add_module(_DLLS, name="Dlls")

    def keep_opened_files(self, patch, folder):
        """Copies of the files that the add-in asks Excel to open, by the path that it gave."""
        copies = {}

        def add(_, Template):  # noqa: N803
            copies[Path(Template)] = Path(shutil.copy(Template, folder))
            return self.open_workbook(copies[Path(Template)])

        add_method(patch, self.application.workbooks_, "Add", add)
        return copies

    def select(self, address):
        self.sheet().sheet.vba_get("Range", [address]).vba_get("Select")

    def paste(self, rows, at="A1"):
        by_column = [
            EMPTY if c is None else c for column in zip(*rows, strict=True) for c in column
        ]
        cells = VBAArray([(1, len(rows)), (1, len(rows[0]))], items=by_column)
        target = self.sheet().sheet.vba_get("Range", [at])
        target.vba_get("Resize", [len(rows), len(rows[0])]).vba_set("Value", cells)
