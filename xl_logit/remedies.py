"""Remedies name options by slots, as in "Keep the blanks {missing:keep}.", for each route to spell.

A remedy is always our own text. A user's text goes in the cause, which is never reworded.
"""

from collections.abc import Callable
from string import Formatter

# From an option's name and value (perhaps empty) to its mention.
Spelling = Callable[[str, str], str]


def flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def on_the_command_line(option: str, value: str) -> str:
    return f"{flag(option)} {value}".strip()


def unmentioned(option: str, value: str) -> str:
    """For the ribbon, which has no options."""
    return ""


def worded(cause: str, remedy: str, spelling: Spelling = on_the_command_line) -> str:
    pieces = []
    for words, option, value, _ in Formatter().parse(remedy):
        mention = option and spelling(option, value or "")
        pieces.append(f"{words}({mention})" if mention else words.rstrip())
    return f"{cause} {''.join(pieces)}".strip()
