"""VBA's calls into Windows, made for real: xlwings' DLL, and COM with the VARIANTs that VBA sends.

pywin32 would not do, as it cannot send error values, or arrays that count from 1.
"""

import ctypes
import datetime as dt
from ctypes import POINTER, byref, c_long, c_uint, c_ushort, c_void_p, c_wchar_p
from functools import cached_property

from pyopenvba.interpreter import (
    EMPTY,
    MISSING,
    VBAArray,
    VBADate,
    VBAErrorValue,
    VBAInt,
    VBAObject,
    method,
)

from tests.support import windows_xlwings
from xl_logit.hosts.vba import xlwings_library

VT_I4, VT_R8, VT_DATE, VT_BSTR, VT_ERROR, VT_BOOL, VT_VARIANT = 3, 5, 7, 8, 10, 11, 12
VT_ARRAY = 0x2000
_GET_IDS_OF_NAMES, _INVOKE = 5, 6  # places in IDispatch's table of methods
_METHOD_OR_PROPERTY, _ENGLISH, _STOP = 3, 1033, -1
_NULL_ID = (ctypes.c_byte * 16)()

kernel, automation = ctypes.WinDLL("kernel32"), ctypes.WinDLL("oleaut32")
kernel.LoadLibraryW.restype = c_void_p
automation.SysAllocString.restype = automation.SafeArrayCreate.restype = c_void_p
ctypes.WinDLL("ole32").CoInitialize(None)


class Content(ctypes.Union):
    _fields_ = (
        ("number", ctypes.c_double),
        ("whole", c_long),
        ("pointer", c_void_p),
        ("record", c_void_p * 2),
    )


class Variant(ctypes.Structure):
    _fields_ = (("kind", c_ushort), ("content", Content))


class Parameters(ctypes.Structure):
    _fields_ = (("values", c_void_p), ("names", c_void_p), ("count", c_uint), ("named", c_uint))


class Failure(ctypes.Structure):
    _fields_ = (
        ("code", c_ushort),
        ("source", c_wchar_p),
        ("description", c_wchar_p),
        ("rest", c_void_p * 5),
    )


def _items(array):
    """A SAFEARRAY's items, in the order of VBA's own: down each column in turn."""
    items = POINTER(Variant)()
    automation.SafeArrayAccessData(array, byref(items))
    automation.SafeArrayUnaccessData(array)
    return items


def to_variant(value):
    match value:
        case VBAArray():
            bounds = [number for low, high in value.bounds for number in (high - low + 1, low)]
            shape = (c_long * len(bounds))(*bounds)
            array = c_void_p(automation.SafeArrayCreate(VT_VARIANT, len(value.bounds), shape))
            items = _items(array)
            for place, item in enumerate(value.elements()):
                items[place] = to_variant(item)
            return Variant(VT_ARRAY | VT_VARIANT, Content(pointer=array))
        case VBAErrorValue():
            return Variant(VT_ERROR, Content(whole=windows_xlwings.com_error(value.number)))
        case VBADate():
            days = (value.to_datetime() - dt.datetime(1899, 12, 30)) / dt.timedelta(1)
            return Variant(VT_DATE, Content(number=days))
        case str():
            return Variant(VT_BSTR, Content(pointer=automation.SysAllocString(value)))
        case bool():
            return Variant(VT_BOOL, Content(whole=-value))
        case int():
            return Variant(VT_I4, Content(whole=value))
        case float():
            return Variant(VT_R8, Content(number=value))
    assert value is EMPTY or value is MISSING, f"{value!r} would reach Python as a COM object"
    return Variant()


def from_variant(variant):
    content = variant.content
    if variant.kind == VT_R8:
        return content.number
    if variant.kind == VT_BSTR:
        return ctypes.wstring_at(content.pointer) if content.pointer else ""
    assert variant.kind == VT_ARRAY | VT_VARIANT, f"a value of kind {variant.kind} is not plain"
    array, bounds, size = c_void_p(content.pointer), [], 1
    for dimension in range(1, automation.SafeArrayGetDim(array) + 1):
        low, high = c_long(), c_long()
        automation.SafeArrayGetLBound(array, dimension, byref(low))
        automation.SafeArrayGetUBound(array, dimension, byref(high))
        bounds.append((low.value, high.value))
        size *= high.value - low.value + 1
    return VBAArray(bounds, items=list(map(from_variant, _items(array)[:size])))


class RealWindows(VBAObject):
    """Takes the place of `Windows` in tests/support/vba_excel.py."""

    @cached_property
    def dll(self):
        """Found as VBA finds it: once, by its bare name, among those already loaded."""
        return ctypes.WinDLL(xlwings_library(64)[1], winmode=0)

    @method(name="LoadLibrary")
    def load_library(self, name):
        return VBAInt(int(bool(kernel.LoadLibraryW(name))), "Long")

    @method(name="Launch")
    def launch(self, command, mode):
        self.command, result = command, Variant()
        if self.dll.XLPyDLLActivateAuto(byref(result), command.encode("mbcs"), int(mode)):
            return from_variant(result)
        self.server = c_void_p(result.content.pointer)
        return ""

    def stop(self):
        """As when Excel closes."""
        self.launch(self.command, _STOP)

    @method(name="CallUDF")
    def call_udf(self, module, name, arguments):
        member, result, failure = c_long(), Variant(), Failure()
        self._call(
            _GET_IDS_OF_NAMES, _NULL_ID, byref(c_wchar_p("CallUDF")), 1, _ENGLISH, byref(member)
        )
        last_first = (Variant * 3)(*map(to_variant, (arguments, name, module)))
        parameters = Parameters(ctypes.addressof(last_first), None, 3, 0)
        outputs = byref(result), byref(failure), byref(c_uint())
        status = self._call(
            _INVOKE,
            member.value,
            _NULL_ID,
            _ENGLISH,
            _METHOD_OR_PROPERTY,
            byref(parameters),
            *outputs,
        )
        if status:
            raise ConnectionError(f"{status & 0xFFFFFFFF:#x}: {failure.description}")
        return from_variant(result)

    def _call(self, place, *arguments):
        methods = ctypes.cast(self.server, POINTER(POINTER(c_void_p)))[0]
        signature = ctypes.WINFUNCTYPE(c_long, *[c_void_p] * (len(arguments) + 1))
        return signature(methods[place])(self.server, *arguments)
