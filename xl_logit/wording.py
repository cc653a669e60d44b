"""Small pieces of English that messages and sentences share."""

from collections.abc import Iterable
from difflib import get_close_matches

LONGEST_QUOTE = 60


def printable(text: str) -> str:
    """A label must not carry a terminal's control codes."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def shortened(text: str, longest: int, mark: str = "...") -> str:
    return text if len(text) <= longest else text[: longest - len(mark)] + mark


def elided(text: str, longest: int) -> str:
    """Cut in the middle, as the end often tells one long label from another."""
    tail = longest // 3
    return text if len(text) <= longest else f"{text[: longest - tail - 1]}…{text[-tail:]}"


def quote(text: str) -> str:
    """A user's text on one line, in quotes, shortened if it would swamp the message."""
    return f"'{printable(shortened(text, LONGEST_QUOTE))}'"


def listing(items: Iterable[str], last: str = "and", most: int = 8) -> str:
    """'a', 'a and b', 'a, b and c', or the first few 'and 12 more'."""
    shown = list(items)
    if len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def suggestion(wanted: str, choices: Iterable[str]) -> str:
    """The nearest of the choices, or else all of them."""
    by_key = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(wanted.casefold()[:200], by_key, n=1):
        return f"Did you mean {quote(by_key[nearest[0]])}?"
    return f"Choose from {listing(map(quote, by_key.values()), 'or', most=12)}."
