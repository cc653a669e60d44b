"""Takes out of openpyxl's XML the defaults that it spells out and Excel never does."""

import re

_ELEMENTS = re.compile(
    r"<(workbookProtection|[hw]Mode val=.factor.|(?:odd|even|first)(?:Header|Footer))"
    r"\s*(?:/>|></\1>)"
)
_ATTRIBUTES = {
    "alignment": 'vertical="bottom"',
    "brk": 'min="0"',
    "cellStyle": 'hidden="0"',
    "dataValidation": 'operator="between"|showDropDown="0"',
    "sheet": 'state="visible"',
    "workbookView": r'visibility="visible"|minimized="0"|(show\w+|autoFilterDateGrouping)="1"',
    "xf": '(pivotButton|quotePrefix)="0"',
}
_OPENING_TAG = re.compile(rf"<({'|'.join(_ATTRIBUTES)}) [^>]*")


def without_defaults(xml: str) -> str:
    def plain(tag: re.Match[str]) -> str:
        return re.sub(f" (?:{_ATTRIBUTES[tag[1]]})", "", tag[0])

    return _OPENING_TAG.sub(plain, _ELEMENTS.sub("", xml))
