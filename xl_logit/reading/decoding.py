"""A file's bytes as text, or the reason why they are not."""

import re
from pathlib import Path

from charset_normalizer import from_bytes

from xl_logit.errors import DataError, OptionError
from xl_logit.wording import quote

# What Excel and Notepad write, surest first. A free guess misreads short labels with accents.
_ENCODINGS = ["utf_16", "utf_8", "cp1252", "latin_1"]
_MARKUP = re.compile(r"\W{0,20}<(?:html|!doctype|table|\?xml|head|meta)\b", re.IGNORECASE)
# No Western word is all accents, or has a symbol in its middle.
_NOT_WESTERN = re.compile(
    r"[\x80-\x9fƒ]|Ã[\xa0-\xbf]|(?<=[a-z])[³¹¿¯£¥¾¼ŠŸŽ‡†\u02c6‰][a-z]"
    r"|(?<![^\W\d_])(?=[\xa1-\xff]*[À-ÿ]{2})[\xa1-\xff]{3,}(?![^\W\d_])"
    r'|(?<![^\n\t,;|"])[À-ÿ]{2}(?![^\r\n\t,;|"])'
)
_ENOUGH_TO_JUDGE = 200_000
_REMEDY = (
    "Save it as CSV UTF-8, or name its encoding {encoding}: cp1251 for Cyrillic, cp1250 for "
    "Central European, cp1253 for Greek, gbk or big5 for Chinese, shift_jis for Japanese, cp949 "
    "for Korean, mac_roman for an old Mac, cp1252 for Western."
)


def read_text(path: Path, encoding: str | None) -> str:
    text = _as_named(path, encoding) if encoding else _as_usual(path)
    if "\0" in text:
        raise DataError(f"'{path.name}' is not a text file. Save it as CSV UTF-8 or as .xlsx.")
    if _MARKUP.match(text):
        raise DataError(
            f"'{path.name}' is a web page or XML. Open it in Excel and save it as .xlsx."
        )
    return text.removeprefix("\ufeff").rstrip("\x1a")


def _as_named(path: Path, encoding: str) -> str:
    try:
        return path.read_bytes().decode(str(encoding))
    except LookupError as error:
        raise OptionError(f"There is no encoding {quote(str(encoding))}.", _REMEDY) from error
    except ValueError as error:
        raise DataError(f"'{path.name}' is not in {quote(str(encoding))}.", _REMEDY) from error


def _as_usual(path: Path) -> str:
    readings = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=100)
    best = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    text = "\0" if best is None else str(best)
    is_western = best and not best.encoding.startswith("utf") and "\0" not in text
    if is_western and (odd := _NOT_WESTERN.search(text, 0, _ENOUGH_TO_JUDGE)):
        row = text.count("\n", 0, odd.start()) + 1
        raise DataError(
            f"The encoding of '{path.name}' is not UTF-8 or Western: line {row} would read "
            f"{quote(text[odd.start() : odd.end() + 8].splitlines()[0])}.",
            _REMEDY,
        )
    return text
