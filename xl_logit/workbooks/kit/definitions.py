"""What a workbook defines once for all its sheets: names and number formats."""

from openpyxl import Workbook
from openpyxl.workbook.defined_name import DefinedName

from xl_logit.workbooks.kit.cells import Area

_FIRST_CUSTOM_FORMAT = 164


class Definitions:
    def __init__(self) -> None:
        self.workbook = Workbook()
        self.names: dict[str, Area | str] = {}
        self._taken: set[str] = set()

    def define(self, name: str, target: Area | str, comment: str | None = None) -> None:
        """Name an area, or a formula given without its `=`."""
        if name.lower() in self._taken:
            raise KeyError(f"The name {name} is defined twice")
        self._taken.add(name.lower())
        self.names[name] = target
        self.workbook.defined_names[name] = DefinedName(
            name, comment=comment, attr_text=str(target)
        )

    def format_id(self, code: str) -> int:
        formats = self.workbook._number_formats  # type: ignore[attr-defined]
        return _FIRST_CUSTOM_FORMAT + formats.add(code)
