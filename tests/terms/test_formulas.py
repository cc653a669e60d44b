import pytest
from hypothesis import given
from hypothesis import strategies as st

import xl_logit
from tests.support.models import message, simulated
from xl_logit.terms.formula import parse_formula
from xl_logit.terms.parts import Blank, Level, Log, Plain, Power, Root
from xl_logit.terms.term import Term, parse_term


def effects(text):
    return " + ".join(effect.name for effect in parse_formula(text, str, lambda: "abc").effects)


@pytest.mark.parametrize(
    ("formula", "expanded"),
    [
        ("y ~ a * b", "a + b + a:b"),
        ("y ~ a:b + c", "c + a:b"),
        ("y ~ a * b * c - a:b:c", "a + b + c + a:b + a:c + b:c"),
        ("y ~ (a + b + c)^2", "a + b + c + a:b + a:c + b:c"),
        ("y ~ (a + b) * c", "a + b + c + a:c + b:c"),
        ("y ~ a:b + b:a + a:a", "a + a:b"),
        ("y ~ . - b", "a + c"),
        ("y ~ 1 + log(a) + sqrt(b) + I(c^2) + I(c**-0.5)", "log(a) + sqrt(b) + I(c^2) + I(c^-0.5)"),
        ("monthly fee + `a-b (£)` + `x:y`", "monthly fee + a-b (£) + `x:y`"),
    ],
)
def test_formulas_expand_as_in_r(formula, expanded):
    assert effects(formula) == expanded


def test_c_makes_a_number_a_category():
    data = simulated().assign(size=[1, 2, 2, 3] * 50)
    terms = xl_logit.fit(data, formula="y ~ C(size)").terms
    assert list(terms.index) == ["Intercept", "size[2]", "size[1]", "size[3]"]


def test_a_formula_is_never_run(tmp_path):
    planted = tmp_path / "planted"
    for attack in ("__import__('os').mkdir({!r})", "I(open({!r},'w'))", "{{open({!r},'w')}}"):
        assert message(simulated(), formula=f"y ~ {attack.format(str(planted))}")
    assert not planted.exists()


def test_what_is_said_of_bad_formulas(snapshot):
    data = simulated().assign(**{f"v{i}": range(200) for i in range(12)})
    formulas = ["y ~", "y ~ x +", "y ~ (x", "y ~ exp(x)", "y ~ x^2", "y ~ x - 1", "y ~ 0 + x"]
    formulas += ["y ~ xx", "y ~ y", "y ~ log(plan)", "y ~ log(v0)", "y ~ x ~ plan", "x + plan"]
    said = {formula: message(data, formula=formula) for formula in formulas}
    said["deep"] = message(data, formula="y ~ " + "(" * 500 + "x" + ")" * 500)
    said["long"] = message(data, formula="y ~ " + "x + " * 2000 + "x")
    said["explosive"] = message(data, formula="y ~ " + "*".join(f"v{i}" for i in range(12)))
    assert said == snapshot


labels = st.text("ab :[]`()^=\\", min_size=1).map(str.strip).filter(bool)
columns = labels | st.sampled_from(["Intercept", "log(x)", "I(x^2)", "spend (£)"])
parts = st.one_of(
    *(st.builds(kind, columns) for kind in (Plain, Log, Root)),
    st.builds(Level, columns, labels),
    st.builds(Power, columns, st.sampled_from([2, 0.5, -1])),
    st.builds(Blank, columns, st.sampled_from([125, -0.25, 1e20])),
)


@given(st.lists(parts, max_size=3))
def test_any_term_is_read_back_from_its_name(chosen):
    term = Term(tuple(chosen))
    assert parse_term(term.name) == term
