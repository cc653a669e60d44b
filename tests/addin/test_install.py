"""Install, status and uninstall, in a stand-in for a Windows user's folders.

What needs Windows itself is in tests/windows.
"""

import locale
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from xl_logit.errors import OptionError
from xl_logit.hosts import install


@pytest.fixture
def installed(monkeypatch, tmp_path):
    monkeypatch.setattr(install, "on_windows", lambda: True)
    monkeypatch.setattr(install, "try_server", lambda *_: None)
    monkeypatch.setenv("APPDATA", str(tmp_path))
    return tmp_path / "Microsoft" / "Excel" / "XLSTART" / "xl_logit.xlam"


@pytest.fixture
def says(addin_command, capsys):
    return lambda command: addin_command(command) or capsys.readouterr().out


def test_install_status_and_uninstall(installed, says):
    assert "not installed" in says("status")
    assert str(installed) in says("install")
    assert list(installed.parent.iterdir()) == [installed]
    assert "up to date" in says("status")
    assert str(Path(sys.executable).parent) in says("status")
    assert "Removed" in says("uninstall")
    assert not installed.exists()
    assert "nothing to remove" in says("uninstall")


def test_status_notices_another_python_and_a_damaged_file(installed, says, xlam):
    says("install")
    installed.write_bytes(xlam.read_bytes())
    assert "another Python" in says("status")
    installed.write_bytes(b"not a zip")
    assert "damaged" in says("status")
    says("install")
    assert "up to date" in says("status")


def test_python_from_the_store_is_refused(installed, says, monkeypatch):
    monkeypatch.setattr(sys, "base_prefix", r"C:\Program Files\WindowsApps\Python.3.12")
    with pytest.raises(OptionError, match="Microsoft Store"):
        says("install")


def test_a_path_beyond_the_code_page_goes_by_its_short_name_or_is_refused(monkeypatch):
    def started(executable, short_name):
        win32api = SimpleNamespace(GetShortPathName=lambda _: short_name)
        monkeypatch.setitem(sys.modules, "win32api", win32api)
        monkeypatch.setattr(sys, "executable", executable)
        return install.this_python().executable

    monkeypatch.setattr(locale, "getencoding", lambda: "cp1252")
    assert started("C:/Zoë/python.exe", "C:/ZO~1/python.exe") == "C:/Zoë/python.exe"
    assert started("C:/Łukasz/python.exe", "C:/UKASZ~1/python.exe") == "C:/UKASZ~1/python.exe"
    with pytest.raises(OptionError, match="folder with a plain name"):
        started("C:/李/python.exe", "C:/李/python.exe")


def test_other_systems_are_told_their_route(says, monkeypatch):
    monkeypatch.setattr(install, "on_windows", lambda: False)
    assert "xlwings Lite" in says("status")
    for command in ("install", "uninstall"):
        with pytest.raises(OptionError, match=r"xlwings Lite.*xl_logit\.oxt"):
            says(command)
