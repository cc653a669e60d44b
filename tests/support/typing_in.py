"""Types into a workbook and reads what an engine makes of it."""

from tests.support import xlsx
from tests.support.engines import recalculate


def typed_in(path, changes, engine="libreoffice"):
    cells = recalculate(xlsx.edit(path, changes), engine)
    assert [at for at in cells.errors() if not at.startswith("Score!")] == []
    return cells


def listed(cells, name):
    values = cells[name]
    return [value for value in (values if isinstance(values, list) else [values]) if value != ""]
