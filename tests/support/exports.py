"""Models and rows for the tests of exporting, and each route that gives their probabilities."""

import re
import tempfile
import unicodedata
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from openpyxl import Workbook
from openpyxl.worksheet.table import Table
from scipy.special import expit

import xl_logit
from tests.support.databases import selected
from tests.support.engines import libreoffice_values
from tests.support.needs import shared_file

KINDS = {
    "plain": {"missing": "keep"},
    "transforms": {
        "formula": "bad ~ log(income) * plan + sqrt(age) + I(age^2) + I(income^-0.5) + age:calls"
    },
    "arithmetic": {
        "formula": "bad ~ I(calls / age) + log(calls + 1) + I(age > 45 & calls < 3) "
        "+ I(exp(-calls)) + I(abs(age - 40)) + cut(income / age, 500, 1000) + I(1.01^age)",
        "missing": "keep",
    },
    "bands": {
        "formula": "bad ~ cut(age, 30, 45) * owner + curve(income, 20000, 50000) * plan",
        "missing": "keep",
    },
    "stepwise": {"model": "stepwise"},
    "auto": {"model": "auto"},
    "scorecard": {"model": "scorecard"},
}


def loans(seed=0, rows=3000):
    random = np.random.default_rng(seed)
    age, calls = random.integers(18, 80, rows), random.poisson(2, rows)
    income = random.lognormal(10.4, 0.6, rows).round(2)
    plan = random.choice(["Basic", "Gold Plus", "Zürich", None], rows, p=[0.4, 0.3, 0.2, 0.1])
    owner = random.choice(["Yes", "No"], rows)
    log_odds = (abs(age - 45) - 20) / 15 - np.log(income / 3e4) + (plan == "Basic") + calls / 4
    log_odds += 2 * ((owner == "No") & (calls > 2)) - 1
    bureau = np.where(random.random(rows) < 0.1, -999, (60 - 5 * log_odds).round())
    bureau += (bureau > 0) * random.integers(-20, 20, rows)
    income[random.random(rows) < 0.1] = np.nan
    columns = {"age": age, "calls": calls, "income": income, "bureau": bureau, "plan": plan}
    return pd.DataFrame(columns | {"owner": owner, "bad": random.binomial(1, expit(log_odds))})


def awkward_loans():
    """New rows, each of the first few with one cell that is out of the ordinary."""
    cells = {
        "age": [0, -1, 30, 45, None, 10**6],
        "calls": [-1, 0, 900, -900, None],
        "income": [0.0, -5.0, 20000.0, 1e30, 1e200, 1e-30, None],
        "bureau": [-999.0, 0.0, None],
        "plan": ["basic", "  GOLD   plus ", "ZÜRICH", "Silver", "", " ", "N/A", "#REF!", None],
        "owner": ["y", "NO", "true", "0", None],
    }
    new = loans(1, 120).drop(columns="bad").astype(object)
    odd = ((name, cell) for name, some in cells.items() for cell in some)
    for row, (name, cell) in enumerate(odd):
        new.loc[row, name] = cell
    return new


@cache
def fitted(kind):
    return xl_logit.fit(loans(), None if "formula" in KINDS[kind] else "bad", **KINDS[kind])


@cache
def fitted_to_shared(name, kind):
    """With rows that it has not seen."""
    data = pd.read_csv(shared_file(f"benchmark/{name}.csv")).sample(frac=1, random_state=0)
    return xl_logit.fit(data[200:], "y", model=kind), data[:200].reset_index(drop=True)


def category_model(levels, *, pooled=False):
    """Of one category, in which every level has a probability of its own."""
    rows = [
        (level, outcome, 80 * count)
        for at, level in enumerate(levels)
        for outcome, count in ((1, at + 1), (0, len(levels) - at))
    ]
    frame = pd.DataFrame(rows * 5, columns=["c", "y", "n"])
    options = {"model": "auto"} if pooled else {"missing": "keep"}
    return xl_logit.fit(
        frame, "y", ["c"], weights="n", weight_kind="counts", categorical=["c"], **options
    )


def in_database(dialect, model, new, types=None, **options):
    query = xl_logit.export(model, "sql", dialect=dialect, **options)
    return selected(dialect, query, new, types=types).iloc[:, len(new.columns)].astype(float)


def in_sheet(model, new, **options):
    """The formula, in the form that a file stores it, filled down a table in LibreOffice."""
    typed = xl_logit.export(model, "excel", **options)
    pieces = re.split(r"\[@(\[(?:'.|[^]'])+\])\]|(\"[^\"]*\")", typed)
    pieces[1::3] = [column and f"Table1[[#This Row],{column}]" for column in pieces[1::3]]
    stored = "".join(filter(None, pieces))
    assert len(stored) <= 8192
    book = Workbook()
    sheet = book.active
    sheet.append([*new, "Result"])
    for row in new.astype(object).to_numpy().tolist():
        sheet.append([*(None if pd.isna(cell) else cell for cell in row), stored])
    sheet.add_table(Table(displayName="Table1", ref=sheet.dimensions))
    with tempfile.TemporaryDirectory() as folder:
        book.save(path := Path(folder, "pasted.xlsx"))
        values = libreoffice_values(path)
    places = ((sheet.title, row + 2, sheet.max_column) for row in range(len(new)))
    return pd.Series([values.get(place, np.nan) for place in places], dtype=float)


def assert_same(found, expected, new):
    """To 1e-9, with no score in just the same rows."""
    differs = ~np.isclose(found, expected, rtol=0, atol=1e-9, equal_nan=True)
    shown = new.assign(found=list(found), expected=list(expected))
    assert not differs.any(), shown[differs].to_string()


def assert_never_another(found, expected, new):
    assert_same(found, np.where(found.isna(), np.nan, expected), new)


def misspelt(levels, count=1500):
    """The levels and some other labels, changed in up to three ways that may or may not matter."""
    changes = [
        str.upper,
        str.lower,
        str.swapcase,
        str.casefold,
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: unicodedata.normalize("NFKC", text),
        lambda text: "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in text),
        lambda text: text.replace("fi", "\ufb01").replace(".", ",").replace("i", "İ"),
        *(each.format for each in ("{}.", "“{}”", "({})", "${}", "{} EUR", "0{}", "{}.0", "{}%")),
        *(each.format for each in (" {}", "{}\t", "\u2003{}", "\ufeff{}", "{}\u200b", "{}\u00a0")),
        *(each.format for each in ("{}x", "{}e0", "'{}", "{}-", "{}*", "#{}!", "{}\u2028\u2028")),
    ]
    random, labels = np.random.default_rng(0), [*filter(None, levels), "new", "7", "NA", "ja", ""]
    found = set()
    for _ in range(count):
        label = labels[random.integers(len(labels))]
        for at in random.integers(len(changes), size=random.integers(4)):
            label = changes[at](label)
        found.add(label)
    return sorted(found)


def dated(rows=600):
    data = loans(rows=rows)
    opened = pd.Timestamp("2026-01-31") - pd.to_timedelta(data.age * 97, "D")
    seen = opened + pd.to_timedelta(data.calls * 1000 + 5, "h")
    return pd.DataFrame({"opened": opened.mask(data.income.isna()), "seen": seen, "bad": data.bad})


HOSTILE = [
    "x'); DROP TABLE data; --y",
    "a\\'b",
    "ends\\",
    "new\\nline\\x41",
    'a"b`c',
    "a[b]]c",
    "/* a */ %s #b @c",
    "a$$b ${c}",
]


@cache
def hostile_model():
    """Each hostile text is a label, and the name of a column."""
    random = np.random.default_rng(0)
    data = pd.DataFrame({name: random.normal(size=800) for name in HOSTILE})
    data["la bel"] = random.choice([*HOSTILE, "X", "é😀", "z"], 800)
    model = xl_logit.fit(data.assign(y=random.integers(0, 2, 800)), "y", list(data))
    return model, data.head(60)
