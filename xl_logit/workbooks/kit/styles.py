"""The one look that every workbook shares. Blue and orange stay distinct in colour blindness."""

from dataclasses import dataclass, replace
from typing import Any, Literal

INK = "1F2933"
NAVY = "17365D"
BLUE = "0072B2"
ORANGE = "D55E00"
GREY = "66717E"
RULE = "D5DAE0"
WHITE = "FFFFFF"
PALE_GREY = "F3F5F7"
PALE_BLUE = "E3EFF7"
PALE_ORANGE = "FCE9DC"
PALE_YELLOW = "FFF8DC"
SERIES_COLOURS = (BLUE, ORANGE, "009E73", "CC79A7", "56B4E9", "E69F00", NAVY, GREY)


@dataclass(frozen=True)
class Style:
    format: str = "General"
    size: float = 11
    bold: bool = False
    italic: bool = False
    colour: str = INK
    fill: str | None = None
    align: Literal["left", "center", "right"] | None = None
    vertical: Literal["top", "center", "bottom"] = "center"
    indent: int = 0
    wrap: bool = False
    shrink: bool = False
    """Smaller letters when needed, for live text that must stay on one line."""
    underline: str | None = None
    """Colour of a rule under the cell."""
    box: str | None = None
    """Colour of a rule round the cell."""

    def but(self, **changes: Any) -> "Style":
        return replace(self, **changes)

    def as_input(self) -> "Style":
        return self.but(fill=PALE_YELLOW, colour="0B3FA8", box="C9B458")

    def as_fixed(self) -> "Style":
        """For a figure that Python alone computed, which no edit will change."""
        return self.but(italic=True)


PLAIN = Style()
TEXT = Style(align="left", wrap=True)
STRONG = TEXT.but(bold=True)
NOTE = TEXT.but(size=10, colour=GREY)
TITLE = TEXT.but(size=20, bold=True, colour=NAVY)
SUBTITLE = TEXT.but(colour=GREY, vertical="top")
HEADING = TEXT.but(size=13, bold=True, colour=NAVY, underline=NAVY, vertical="bottom")
HEADER = Style(size=10, bold=True, colour=WHITE, fill=NAVY, wrap=True)
CALLOUT = TEXT.but(fill=PALE_BLUE, indent=1)
VERDICT = CALLOUT.but(size=12, bold=True, colour=NAVY, wrap=False, shrink=True)
WARNING = TEXT.but(fill=PALE_ORANGE, colour="8A3B00", indent=1)

NUMBER = Style(align="right")
COUNT = NUMBER.but(format="#,##0")
AMOUNT = NUMBER.but(format="#,##0.00")
DECIMAL_1 = NUMBER.but(format="#,##0.0")
DECIMAL_2 = AMOUNT
DECIMAL_3 = NUMBER.but(format="#,##0.000")
DECIMAL_4 = NUMBER.but(format="#,##0.0000")
PERCENT = NUMBER.but(format="0.0%")
WHOLE_PERCENT = NUMBER.but(format="0%")
CHANGE = NUMBER.but(format="+#,##0.0%;-#,##0.0%;0.0%")
P_VALUE = NUMBER.but(format='[<0.001]"<0.001";0.000')
RATIO = NUMBER.but(format="[>=100000]0.00E+00;[<0.001]0.00E+00;#,##0.000")
"""For positive numbers of any size, such as odds."""
