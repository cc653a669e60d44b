"""Reads model formulas such as `Bad ~ Age * OtherCredit`. Nothing in one is ever run as code.

formula = [column "~"] sum
sum     = product (("+" | "-") product)*
product = crossed ("*" crossed)*
crossed = power (":" power)*
power   = atom ["^" number]
atom    = column | "." | "1" | "(" sum ")" | ("I" | "log" | "sqrt") "(" arithmetic ")"
        | ("cut" | "curve") "(" arithmetic ("," number)* ")"
        | "C(" column ")" | "pool(" column ["," number] ")"
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from xl_logit.errors import LimitError, OptionError
from xl_logit.limits import MAX_FORMULA_LENGTH, MAX_TERMS
from xl_logit.terms.arithmetic import Tokens, parse_arguments, tokens_of
from xl_logit.terms.calls import CALLS, part_for
from xl_logit.terms.expression import Expression
from xl_logit.terms.parts import Part, Plain
from xl_logit.terms.spelling import BACKTICKED, NUMBER, quoted_operand, unquoted
from xl_logit.terms.term import INTERCEPT, IsColumn, Term
from xl_logit.wording import quote

_TOKEN = re.compile(rf"{BACKTICKED}|\*\*|[~+\-*:^()`]|[^~+\-*:^()`]+")
_OPERATORS = frozenset("~+-*:^()`")
_DEEPEST = 20
_GRAMMAR = (
    "A formula holds column names, + - * :, log(), sqrt(), C(), cut(), curve(), pool() and "
    "arithmetic such as I(age^2). "
    "Put a name that has other symbols in `backticks`."
)


@dataclass(frozen=True)
class ModelFormula:
    """`effects` are terms whose categories have yet to be spread into levels.

    `pooled` has the number of levels that each column keeps, or None for all but the rare ones.
    """

    effects: tuple[Term, ...]
    categorical: frozenset[str]
    pooled: Mapping[str, int | None] = field(default_factory=dict)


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


def names_in(text: str, is_column: IsColumn) -> set[str]:
    """The columns that the right-hand side mentions, as it spells them."""
    tokens = (each for token in split_formula(text)[1] for each in tokens_of(token, is_column))
    return set(filter(is_column, map(unquoted, tokens)))


def parse_formula(
    text: str,
    resolve: Callable[[str], str],
    others: Callable[[], Iterable[str]],
    is_column: IsColumn = lambda name: False,
) -> ModelFormula:
    """`resolve` gives a column's exact name, and `others` the columns that a dot stands for."""
    parser = _Parser(split_formula(text)[1], resolve, others, is_column)
    effects = parser.sum(depth=0)
    if parser.next:
        parser.fail()
    # As in R, main effects come first, then pairs, and so on.
    ordered = sorted((e for e in effects if e != INTERCEPT), key=lambda term: len(term.parts))
    return ModelFormula(tuple(ordered), frozenset(parser.categorical), parser.pooled)


class _Parser(Tokens):
    def __init__(
        self,
        tokens: list[str],
        resolve: Callable[[str], str],
        others: Callable[[], Iterable[str]],
        is_column: IsColumn,
    ) -> None:
        super().__init__(tokens, "The formula", _GRAMMAR)
        self.resolve, self.others, self.is_column = resolve, others, is_column
        self.categorical: set[str] = set()
        self.pooled: dict[str, int | None] = {}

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
        return [Term((self.call() if self.at_call else Plain(self.column()),))]

    def call(self) -> Part:
        function = self.next
        if function not in (*CALLS, "C", "pool"):
            self.fail()
        del self.remaining[-2:]
        inside = self.bracketed()
        # A column may be called 2024, which anywhere else in arithmetic is a number.
        if self.is_column(inside[0]) and inside[1:2] in ([], ["^"]):
            inside[0] = quoted_operand(inside[0])
        arguments = parse_arguments(_joined(inside), self.resolve, self.is_column)
        if function in CALLS:
            return part_for(function, arguments)
        name, *rest = arguments
        if not name.column or len(rest) > (function == "pool"):
            raise OptionError(
                "C() takes a column, and pool() a column and perhaps how many levels to keep: "
                "pool(region, 5)."
            )
        self.categorical.add(name.column)
        if function == "pool":
            self.pool(name.column, *rest)
        return Plain(name.column)

    def pool(self, column: str, count: Expression | None = None) -> None:
        if count and (count.number < 1 or count.number % 1):
            raise OptionError(f"pool() keeps a whole number of levels, not {quote(count.text)}.")
        kept = int(count.number) if count else None
        if self.pooled.setdefault(column, kept) != kept:
            raise OptionError(f"{quote(column)} is pooled in two ways. Keep one.")

    def bracketed(self) -> list[str]:
        """The tokens up to the bracket that closes the one just opened."""
        inside, depth = [], 0
        while self.next and (depth or self.next != ")"):
            depth += (self.next == "(") - (self.next == ")")
            inside.append(self.remaining.pop())
        if not inside:
            self.fail()
        self.expect(")")
        return inside

    def column(self) -> str:
        if not self.next or self.next in _OPERATORS:
            self.fail()
        return self.resolve(unquoted(self.remaining.pop()))

    def number(self) -> float:
        sign = -1 if self.accept("-") else 1
        if not re.fullmatch(NUMBER, self.next):
            self.fail()
        return sign * float(self.remaining.pop())


def _joined(tokens: list[str]) -> str:
    """With no spaces, so that 1e-3 is whole again; but * * is not **."""
    return "".join(f"{token} " if token == "*" else token for token in tokens)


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
