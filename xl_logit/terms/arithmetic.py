"""Reads the arithmetic inside I(), log() and the like, with R's order of operations."""

import math
import re
from collections.abc import Callable
from typing import NoReturn

from xl_logit.errors import LimitError, OptionError
from xl_logit.limits import MAX_ARITHMETIC_DEPTH, MAX_ARITHMETIC_TOKENS
from xl_logit.reading.cells import label_of
from xl_logit.terms.expression import CALL, COMPARISON, OPERATORS, SIGN, Expression
from xl_logit.terms.spelling import BACKTICKED, NUMBER, unquoted
from xl_logit.wording import quote

# The sign in 1e-3 is no operator.
_EXPONENT = r"(?<![\w.])[\d.]{1,30}[eE][-+]\d"
_CHUNK = re.compile(rf"{BACKTICKED}|\*\*|[~+\-*:^()`]|(?:{_EXPONENT}|[^~+\-*:^()`])+")
# A column's name may hold these signs, so they divide only a chunk that is no name.
_SIGNS = re.compile(r"(<=|>=|==|!=|<>|[/<>=&|,])")
_SYNONYMS = {"**": "^", "=": "==", "<>": "!="}
_PUNCTUATION = frozenset("~:()`,")
_GRAMMAR = (
    "Arithmetic holds columns, numbers, + - * / ^, comparisons, & and |, log(), sqrt(), exp() and "
    "abs(). Put a name that has other symbols in `backticks`."
)


def tokens_of(text: str, is_column: Callable[[str], bool]) -> list[str]:
    tokens: list[str] = []
    for chunk in map(str.strip, _CHUNK.findall(text)):
        whole = chunk.startswith("`") or is_column(chunk)
        tokens += [chunk] if whole else map(str.strip, _SIGNS.split(chunk))
    return [_SYNONYMS.get(token, token) for token in tokens if token]


def parse_arguments(
    text: str,
    resolve: Callable[[str], str] = str,
    is_column: Callable[[str], bool] = lambda name: False,
) -> list[Expression]:
    """Expressions between commas. `resolve` gives a column's exact name."""
    tokens = tokens_of(text, is_column)
    if len(tokens) > MAX_ARITHMETIC_TOKENS:
        raise LimitError(
            f"{quote(text)} has over {MAX_ARITHMETIC_TOKENS} names, numbers and signs, which is "
            "the limit for one term. Work it out in a column of its own."
        )
    parser = _Arithmetic(text, tokens, resolve)
    found = [parser.expression(0, 0)]
    while parser.accept(","):
        found.append(parser.expression(0, 0))
    if parser.next:
        parser.fail()
    return found


class Tokens:
    """What is left of a text to parse."""

    def __init__(self, tokens: list[str], subject: str, grammar: str) -> None:
        self.remaining, self._subject, self._grammar = tokens[::-1], subject, grammar

    @property
    def next(self) -> str:
        return self.remaining[-1] if self.remaining else ""

    @property
    def at_call(self) -> bool:
        return self.remaining[-2:-1] == ["("]

    def accept(self, token: str) -> bool:
        return self.next == token and bool(self.remaining.pop())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            self.fail()

    def fail(self) -> NoReturn:
        where = f"cannot be read at {quote(self.next)}" if self.next else "ends too soon"
        raise OptionError(f"{self._subject} {where}. {self._grammar}")


class _Arithmetic(Tokens):
    def __init__(self, text: str, tokens: list[str], resolve: Callable[[str], str]) -> None:
        super().__init__(tokens, f"The arithmetic {quote(text)}", _GRAMMAR)
        self.resolve = resolve

    def expression(self, lowest: int, depth: int) -> Expression:
        """Of the operators from this precedence up."""
        if depth > MAX_ARITHMETIC_DEPTH:
            raise LimitError(
                f"Arithmetic can be nested {MAX_ARITHMETIC_DEPTH} deep. "
                "Work it out in a column of its own."
            )
        left, compared = self.operand(depth), False
        while self.at_sign and (rank := OPERATORS[self.next].precedence) >= lowest:
            if compared and rank == COMPARISON:
                raise OptionError("Compare two things at a time, as in I(age > 30 & age < 45).")
            sign, compared = self.remaining.pop(), rank == COMPARISON
            right = self.expression(SIGN if sign == "^" else rank + 1, depth + 1)
            left = Expression(sign, (left, right))
        return left

    @property
    def at_sign(self) -> bool:
        return self.next in OPERATORS and not self.next.isalpha()

    def operand(self, depth: int) -> Expression:
        if self.accept("-"):
            inner = self.expression(SIGN, depth + 1)
            is_number = not (inner.operator or inner.column)
            return Expression(number=0 - inner.number) if is_number else _call("negative", inner)
        if self.accept("("):
            inner = self.expression(0, depth + 1)
            self.expect(")")
            return inner
        if not self.next or self.next in _PUNCTUATION or self.at_sign:
            self.fail()
        if self.at_call:
            if self.accept("I"):
                return self.operand(depth)
            if self.next not in OPERATORS or OPERATORS[self.next].precedence != CALL:
                self.fail()
            return _call(self.remaining.pop(), self.operand(depth))
        if re.fullmatch(NUMBER, self.next):
            # It is stored in a term's name, so it must survive being written as text.
            if not math.isfinite(number := float(label_of(float(self.next)))):
                self.fail()
            self.remaining.pop()
            return Expression(number=number)
        if self.next[0] == self.next[-1] in "\"'":
            raise OptionError(
                f"Arithmetic compares numbers, and {self.next[:40]} is a label. "
                "Use the category itself, which gets a term for each level."
            )
        if not (name := unquoted(self.remaining.pop())).strip():
            self.fail()
        return Expression(column=self.resolve(name))


def _call(function: str, argument: Expression) -> Expression:
    return Expression(function, (argument,))
