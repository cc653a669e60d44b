"""Each option is declared once, and every route and remedy follows the declaration."""

import ast
import inspect
import re
from string import Formatter

import pytest

import xl_logit
from tests.support.models import simulated
from tests.support.needs import ROOT
from xl_logit.options import Options, Scaling, Stakes, declared
from xl_logit.remedies import flag, unmentioned
from xl_logit.udfs import FUNCTIONS, LOGIT_FIT

ALL = declared(Options) | declared(Stakes) | declared(Scaling)


def texts_in_the_source():
    for path in (ROOT / "xl_logit").rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and re.search(r"Error$|^Note$", ast.unparse(call.func)):
                remedies = [*call.args[1:2], *(k.value for k in call.keywords if k.arg == "remedy")]
                yield from ((path.name, remedy) for remedy in remedies)


def test_remedies_hold_no_users_text_and_name_only_declared_options():
    named = set()
    for file, remedy in texts_in_the_source():
        assert not isinstance(remedy, ast.JoinedStr), f"{file}: {ast.unparse(remedy)}"
        if isinstance(remedy, ast.Constant):
            named |= {(o, v) for _, o, v, _ in Formatter().parse(remedy.value) if o}
    assert ("missing", "keep") in named
    assert {option for option, _ in named} <= set(ALL)
    assert [(o, v) for o, v in named if v and ALL[o].choices and v not in ALL[o].choices] == []


@pytest.mark.parametrize("name", ALL)
def test_every_route_offers_the_option_and_the_manual_lists_it(name, command):
    assert f"{flag(name)} " in command("report", "--help").output
    assert f"`{flag(name)} " in (ROOT / "docs/command-line.md").read_text("utf-8")
    function = xl_logit.fit if name in declared(Options) else xl_logit.write_report
    assert name in inspect.signature(function).parameters
    arguments = {argument.name for each in FUNCTIONS.values() for argument in each.arguments}
    assert ALL[name].argument in {None, "", *arguments}


def test_a_users_label_that_looks_like_an_option_is_quoted_as_it_is():
    data = simulated().replace({"y": {0: "--missing", 1: "{event}"}})
    [[_, said]] = LOGIT_FIT(data[["y"]], data[["x"]])
    assert "'--missing'" in said
    assert "'{event}'" in said
    assert said.endswith("that you want to predict (the event argument).")
    with pytest.raises(xl_logit.LogitError, match=r"to predict \(--event\)\.$") as caught:
        xl_logit.fit(data, "y")
    assert caught.value.worded(unmentioned).endswith("that you want to predict.")
