from contextlib import contextmanager

import pytest


@pytest.fixture(scope="module")
def installed(venv):
    venv.says("addin", "install")
    return venv.addin.read_bytes()


@contextmanager
def moved(paths, folder):
    places = {path: path.rename(folder / path.name) for path in paths}
    assert places
    try:
        yield
    finally:
        for path, place in places.items():
            place.rename(path)


def test_install_status_and_uninstall(terminal):
    assert "not installed" in terminal.says("addin", "status")
    assert str(terminal.addin) in terminal.says("addin", "install")
    status = terminal.says("addin", "status")
    assert str(terminal.home) in status
    assert "pythonw.exe\nPython was started as Excel will start it" in status
    assert "Removed" in terminal.says("addin", "uninstall")
    assert list(terminal.addin.parent.iterdir()) == []


def test_a_file_held_by_excel_is_left_as_it_is(venv, installed):
    with venv.addin.open("rb"):
        for command in ("install", "uninstall"):
            assert "Close every Excel window" in venv.run("addin", command).stderr
    assert list(venv.addin.parent.iterdir()) == [venv.addin]
    assert venv.addin.read_bytes() == installed


def test_xlwings_without_its_dll_is_reported_with_the_remedy(venv, installed, tmp_path):
    with moved(venv.home.rglob("xlwings*.dll"), tmp_path):
        install, status = venv.run("addin", "install"), venv.run("addin", "status")
    assert "was not installed" in install.stderr
    assert "will not work" in status.stderr
    for refused in (install, status):
        assert refused.returncode == 1
        assert ".dll is missing" in refused.stderr
        assert "install the 64-bit (x64) one" in refused.stderr
    assert venv.addin.read_bytes() == installed


def test_a_package_that_only_the_terminal_can_find_is_named(venv, installed, tmp_path):
    with moved(venv.home.glob("Lib/site-packages/threadpoolctl.py"), tmp_path):
        refused = venv.run("addin", "status", PYTHONPATH=str(tmp_path))
    assert refused.returncode == 1
    assert "No module named 'threadpoolctl'" in refused.stderr


def test_a_server_that_crashes_is_reported(conda, tmp_path):
    """Unrecognised, conda's Python is not activated. So this also shows that it needs to be."""
    with moved([conda.home / "conda-meta"], tmp_path):
        refused = conda.run("addin", "install")
    assert refused.returncode == 1
    assert "Python process exited" in refused.stderr
    assert not conda.addin.exists()
