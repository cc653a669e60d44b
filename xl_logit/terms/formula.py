"""Reads model formulas such as `Bad ~ Age * OtherCredit`. Nothing in one is ever run as code.

formula = [column "~"] sum
sum     = product (("+" | "-") product)*
product = crossed ("*" crossed)*
crossed = power (":" power)*
power   = atom ["^" number]
atom    = column | "." | "1" | "(" sum ")" | ("log" | "sqrt" | "C") "(" column ")"
        | "I(" column "^" number ")"
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NoReturn

from xl_logit.errors import LimitError, OptionError
from xl_logit.limits import MAX_FORMULA_LENGTH, MAX_TERMS
from xl_logit.terms.parts import BACKTICKED, FUNCTIONS, NUMBER, Part, Plain, Power, unquoted
from xl_logit.terms.term import INTERCEPT, Term
from xl_logit.wording import quote

_TOKEN = re.compile(rf"{BACKTICKED}|\*\*|[~+\-*:^()`]|[^~+\-*:^()`]+")
_OPERATORS = frozenset("~+-*:^()`")
_DEEPEST = 20
_GRAMMAR = (
    "A formula holds column names, + - * :, log(), sqrt(), C() and powers such as I(age^2). "
    "Put a name that has other symbols in `backticks`."
)


@dataclass(frozen=True)
class ModelFormula:
    """`effects` are terms whose categories have yet to be spread into levels."""

    effects: tuple[Term, ...]
    categorical: frozenset[str]


def split_formula(text: str) -> tuple[str | None, list[str]]:
    """The outcome's name, if the formula has one, and the tokens of its right-hand side."""
    if len(text) > MAX_FORMULA_LENGTH:
        raise LimitError(
            f"The formula has {len(text):,} characters, and the limit is {MAX_FORMULA_LENGTH:,}. "
            "A dot stands for all other columns."
        )
    tokens = ["^" if token == "**" else token for token in _TOKEN.findall(text)]
    split = tokens.index("~") + 1 if "~" in tokens else 0
    outcome = unquoted("".join(tokens[: split - 1])) if split else ""
    return outcome or None, [token.strip() for token in tokens[split:] if token.strip()]


def parse_formula(
    text: str, resolve: Callable[[str], str], others: Callable[[], Iterable[str]]
) -> ModelFormula:
    """`resolve` gives a column's exact name, and `others` the columns that a dot stands for."""
    parser = _Parser(split_formula(text)[1], resolve, others)
    effects = parser.sum(depth=0)
    if parser.next:
        parser.fail()
    # As in R, main effects come first, then pairs, and so on.
    ordered = sorted((e for e in effects if e != INTERCEPT), key=lambda term: len(term.parts))
    return ModelFormula(tuple(ordered), frozenset(parser.categorical))


class _Parser:
    def __init__(
        self, tokens: list[str], resolve: Callable[[str], str], others: Callable[[], Iterable[str]]
    ) -> None:
        self.remaining = tokens[::-1]
        self.resolve = resolve
        self.others = others
        self.categorical: set[str] = set()

    @property
    def next(self) -> str:
        return self.remaining[-1] if self.remaining else ""

    def accept(self, token: str) -> bool:
        return self.next == token and bool(self.remaining.pop())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            self.fail()

    def fail(self) -> NoReturn:
        where = f"cannot be read at {quote(self.next)}" if self.next else "ends too soon"
        raise OptionError(f"The formula {where}. {_GRAMMAR}")

    def sum(self, depth: int) -> list[Term]:
        terms = [] if self.next == "-" else self.product(depth)
        while self.next in ("+", "-"):
            if self.accept("+"):
                terms = _unique(terms + self.product(depth))
                continue
            self.expect("-")
            removed = {frozenset(term.parts) for term in self.product(depth)}
            if frozenset() in removed:
                raise OptionError("A model always has an intercept. Remove '- 1' from the formula.")
            terms = [term for term in terms if frozenset(term.parts) not in removed]
        return terms

    def product(self, depth: int) -> list[Term]:
        terms = self.crossed(depth)
        while self.accept("*"):
            right = self.crossed(depth)
            terms = _unique(terms + right + _cross(terms, right))
        return terms

    def crossed(self, depth: int) -> list[Term]:
        terms = self.power(depth)
        while self.accept(":"):
            terms = _cross(terms, self.power(depth))
        return terms

    def power(self, depth: int) -> list[Term]:
        base = terms = self.atom(depth)
        if not self.accept("^"):
            return terms
        order = self.number()
        if len(base) < 2 or order < 1 or not order.is_integer():
            raise OptionError(
                "Write a power as I(age^2). Outside I(), ^ is for interactions: (a + b + c)^2."
            )
        for _ in range(min(int(order), len(base)) - 1):
            terms = _unique(terms + _cross(terms, base))
        return terms

    def atom(self, depth: int) -> list[Term]:
        if depth < _DEEPEST and self.accept("("):
            terms = self.sum(depth + 1)
            self.expect(")")
            return terms
        if self.accept("."):
            return [Term((Plain(name),)) for name in self.others()]
        if self.accept("1"):
            return [INTERCEPT]
        if self.next == "0":
            raise OptionError("A model always has an intercept. Remove '0' from the formula.")
        is_call = self.remaining[-2:-1] == ["("]
        return [Term((self.call() if is_call else Plain(self.column()),))]

    def call(self) -> Part:
        function = self.next
        if function not in (*FUNCTIONS, "C", "I"):
            self.fail()
        del self.remaining[-2:]
        part: Part = Plain(self.column())
        if function == "C":
            self.categorical.add(part.column)
        elif function == "I":
            self.expect("^")
            power = self.number()
            part = part if power == 1 else Power(part.column, power)
        else:
            part = FUNCTIONS[function](part.column)
        self.expect(")")
        return part

    def column(self) -> str:
        if not self.next or self.next in _OPERATORS:
            self.fail()
        return self.resolve(unquoted(self.remaining.pop()))

    def number(self) -> float:
        sign = -1 if self.accept("-") else 1
        if not re.fullmatch(NUMBER, self.next):
            self.fail()
        return sign * float(self.remaining.pop())


def _cross(left: list[Term], right: list[Term]) -> list[Term]:
    return _unique(Term(tuple(dict.fromkeys(a.parts + b.parts))) for a in left for b in right)


def _unique(terms: Iterable[Term]) -> list[Term]:
    found: dict[frozenset[Part], Term] = {}
    for term in terms:
        found.setdefault(frozenset(term.parts), term)
        if len(found) > MAX_TERMS:
            raise LimitError(
                f"The formula expands to more than {MAX_TERMS} terms, which is the limit. "
                "Use fewer predictors or interactions."
            )
    return list(found.values())
