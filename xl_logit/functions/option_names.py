"""What the command line's options are called in a spreadsheet."""

import re

# Those that the argument `options` takes. The rest are arguments of their own.
OPTIONS = (
    *("method", "confidence", "intervals", "missing", "reference", "categorical"),
    *("predictors", "exclude", "trials", "holdout", "decimal"),
)
_ARGUMENTS = {
    "event": "event",
    "formula": "terms",
    "weights": "weights",
    "cost-fp": "cost_fp",
    "cost-fn": "cost_fn",
}
_ON_THE_COMMAND_LINE = re.compile(rf"--({'|'.join([*_ARGUMENTS, *OPTIONS])})\b( (?=\w+\)))?")


def reworded(message: str) -> str:
    """A message of the core's, with each `--name` as a formula would give it."""
    return _ON_THE_COMMAND_LINE.sub(_in_a_formula, message)


def without_options(message: str) -> str:
    """For the ribbon, which has none."""
    return re.sub(r" \(--[\w -]+\)", "", message)


def _in_a_formula(option: re.Match[str]) -> str:
    name = option[1]
    if name in _ARGUMENTS:
        return f"the {_ARGUMENTS[name]} argument{option[2] or ''}"
    return f"the option {name}{' = ' if option[2] else ''}"
