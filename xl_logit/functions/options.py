"""Reads the argument `options`: the command line's other options, with their values."""

from typing import Any

from xl_logit.errors import OptionError
from xl_logit.functions.arguments import number, pairs
from xl_logit.functions.option_names import OPTIONS
from xl_logit.reading.cells import key_of, label_of
from xl_logit.wording import quote, suggestion

_REPEATABLE = ("reference", "categorical", "predictors", "exclude")
_KEYWORDS = ("method", "intervals", "missing")


def read_options(options: Any) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for typed, value in pairs("options", options, lambda label: _option(label) in OPTIONS):
        name = _option(typed)
        if name == "option":  # A header row.
            continue
        if name not in OPTIONS:
            raise OptionError(f"There is no option {quote(typed)}. {suggestion(name, OPTIONS)}")
        if value is None:
            continue
        if name in _REPEATABLE:
            settings.setdefault(name, []).append(label_of(value))
        elif name in settings:
            raise OptionError(f"The option {name} is given twice. Keep one.")
        elif name == "confidence":
            settings[name] = number(name, value, 0.95)
        else:
            settings[name] = key_of(label_of(value)) if name in _KEYWORDS else label_of(value)
    return settings


def _option(label: str) -> str:
    return key_of(label).lstrip("-")
