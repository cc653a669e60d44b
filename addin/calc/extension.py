"""The LibreOffice Calc add-in. It runs in LibreOffice's own Python, which has no numpy.

Each call goes as a line of JSON to a worker in the Python that has xl-logit installed.
"""

import json
import struct
import subprocess
from pathlib import Path

import unohelper
from org.xllogit import XFunctions

SERVICE = "org.xllogit.Functions"
SETTINGS = json.loads(Path(__file__).with_name("settings.json").read_text(encoding="utf-8"))
# Calc holds an error in an array as a NaN whose low bits are the error's number.
QUIET_NAN = 0x7FF8 << 48
ERROR_NUMBERS = {"#VALUE!": 519, "#N/A": 32767, "#NUM!": 503}


def to_calc(cell):
    if cell in ERROR_NUMBERS:
        return struct.unpack("<d", struct.pack("<Q", QUIET_NAN | ERROR_NUMBERS[cell]))[0]
    return cell


def used_part(argument):
    """A range as [rows, height], without the empty rows that end it; anything else as it is."""
    if not isinstance(argument, tuple):
        return argument
    empty, end = ("",) * len(argument[0]), len(argument)
    while end > 1 and argument[end - 1] == empty:
        end -= 1
    return [argument[:end], len(argument)]


class Worker:
    """Started at the first call, and again if it has ended. It ends when Calc closes its input."""

    def __init__(self):
        self.process = None

    def call(self, name, arguments):
        request = json.dumps([name, [used_part(argument) for argument in arguments]])
        try:
            if self.process is None or self.process.poll() is not None:
                self.process = self.start()
            self.process.stdin.write(request.encode() + b"\n")
            self.process.stdin.flush()
            return json.loads(self.process.stdout.readline())
        except (OSError, ValueError):
            python = SETTINGS["python"]
            return [["#VALUE!", f"xl-logit did not run in {python}. Build the extension again."]]

    @staticmethod
    def start():
        # -E ignores LibreOffice's PYTHONHOME; -P keeps the current folder off the import path.
        return subprocess.Popen(
            [SETTINGS["python"], "-E", "-P", "-m", "xl_logit.hosts.launcher", "calc"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


class Functions(unohelper.Base, XFunctions):
    worker = Worker()

    def __init__(self, _context):
        super().__init__()


def method_for(name):
    def method(self, *arguments):
        rows = self.worker.call(name, arguments)
        return tuple(tuple(map(to_calc, row)) for row in rows)

    return method


for method_name, function_name in SETTINGS["methods"].items():
    setattr(Functions, method_name, method_for(function_name))

# LibreOffice looks for this name.
g_ImplementationHelper = unohelper.ImplementationHelper()  # noqa: N816
g_ImplementationHelper.addImplementation(Functions, SERVICE, ("com.sun.star.sheet.AddIn",))
