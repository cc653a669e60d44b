"""The parser of arithmetic, and the names that it gives terms."""

import random
import time

import numpy as np
import pytest

import xl_logit
from tests.support.models import loans, message, simulated
from xl_logit import udfs
from xl_logit.errors import LogitError
from xl_logit.terms.arithmetic import parse_arguments
from xl_logit.terms.calls import Split, part_for
from xl_logit.terms.expression import OPERATORS, Expression
from xl_logit.terms.formula import parse_formula
from xl_logit.terms.parts import Level, Log, Power, Root
from xl_logit.terms.term import Term, any_name, parse_term

NAMES = ["a", "b c", "x-y", "p/q", "p / q", "2024", "log(z)", "-n", "t`", "u:v", "[w]", "1e", "I"]


def random_tree(chance, depth=3):
    if not depth or chance.random() < 0.25:
        if chance.random() < 0.7:
            return Expression(column=chance.choice(NAMES))
        return Expression(number=chance.choice([2, -3, 0.5, 1e-7, 1e22]))
    name = chance.choice(list(OPERATORS))
    operands = [random_tree(chance, depth - 1) for _ in range(2 - name.isalpha())]
    return Expression(name, tuple(operands)) if any(o.columns for o in operands) else operands[0]


def test_any_arithmetic_is_read_back_from_its_name():
    chance = random.Random(0)
    for tree in filter(lambda each: each.columns, (random_tree(chance) for _ in range(1500))):
        assert parse_arguments(tree.text) == [tree]
        function = chance.choice(["I", "log", "cut", "curve"])
        part = part_for(function, [tree, *[Expression(number=2)] * function.startswith("c")])
        part = part.stretches[0] if isinstance(part, Split) else part
        term = Term((part, Level("plan", "Gold")))
        read = parse_term(term.name)
        assert (read, read.parts[0].expression) == (term, part.expression)


def test_any_text_is_parsed_or_refused():
    chance, parsed = random.Random(1), 0
    pieces = [
        *"ab1+-*/^()(),<>=&|:~`.[]' ",
        "I(",
        "log(",
        "cut(",
        "pool(",
        "1e999",
        "1e-",
        "a",
        ")",
    ]
    for _ in range(6000):
        text = chance.choice(["I(a", "cut(a", ""]) + "".join(chance.choices(pieces, k=4)) + ")"
        for parse in (parse_term, lambda text: parse_formula(text, str, lambda: "ab")):
            try:
                parse(text)
                parsed += 1
            except LogitError:
                pass
    assert 100 < parsed < 11_000


@pytest.mark.parametrize("inside", ["(" * 900 + "x" + ")" * 900, "-" * 60 + "x", "x+" * 900 + "x"])
def test_deep_or_huge_arithmetic_is_refused_quickly(inside):
    start = time.process_time()
    assert "a column of its own" in message(simulated(), formula=f"y ~ I({inside})")
    parse_term(f"log({inside})")
    assert time.process_time() - start < 1


def test_slopes_are_those_of_the_values():
    [tree] = parse_arguments("log(x + 1) * x^2 / sqrt(x) - exp(-x) + abs(1 - x) + 2^x")
    x = np.array([0.3, 2.0, 7.0])
    rise = tree.of(lambda _: x + 1e-6) - tree.of(lambda _: x - 1e-6)
    assert tree.slope(lambda _: x) == pytest.approx(rise / 2e-6)


def test_a_released_name_is_of_one_column():
    assert parse_term("log(a - b)", any_name) == Term((Log("a - b"),))
    assert parse_term("I(a / b^2)", any_name) == Term((Power("a / b", 2),))
    assert parse_term("sqrt(debt/income)") == Term((Root("debt/income"),))


def test_a_released_fit_table_keeps_its_column_with_a_minus_sign():
    note = "Event: y = 1. Rows used: 9; dropped: 0. Terms listed: 2."
    table = [["Intercept", 0.0, note], ["log(Sales - 2023)", 1.0, None]]
    assert udfs.LOGIT_PREDICT(table, [[3000.0]], "odds") == [[pytest.approx(3000)]]


def test_a_typed_model_goes_by_the_headers_of_the_new_rows():
    typed = [["Intercept", 0.0], ["log(a/b)", 1.0]]
    assert udfs.LOGIT_PREDICT(typed, [["a", "b"], [6.0, 2.0]], "odds") == [[pytest.approx(3)]]
    assert udfs.LOGIT_PREDICT(typed, [["a/b"], [5.0]], "odds") == [[pytest.approx(5)]]


def test_a_column_named_like_arithmetic_is_still_that_column():
    data = loans().rename(columns={"age": "loan/value", "calls": "2024"})
    model = xl_logit.fit(data, formula="bad ~ log(loan/value) + I(2024^2)")
    assert list(model.equation.inputs) == ["loan/value", "2024"]


def test_what_is_said_of_bad_terms(snapshot):
    terms = ["I(loan / calls)", "log(age - 18)", "I(1 / (1 / calls) > 2)", "cut(loan / calls, 5)"]
    terms += ["I(plan + 1)", 'I(plan == "Gold")', "I(2 + 2)", "I(1 < age < 3)", "I(age +)", "I()"]
    terms += ["cut(age, 10, 30)", "curve(age, 18)", "cut(age, 30, 30)", "cut(age, loan)"]
    terms += ["cut(plan)", "pool(region, 0)", "I(age * 1,5)", "I(sin(age))", "I(closed - age)"]
    terms += ["cut(age, 30) + cut(age, 30, 45)"]
    assert {term: message(loans(), formula=f"bad ~ {term}") for term in terms} == snapshot
