"""Totals are never counted as cases, and cases are never taken for totals."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.models import simulated
from xl_logit.reading.sources import read_table

GROUPS = pd.DataFrame(
    {
        "Region": ["North", "North", "South", "South", "East", "East"],
        "Plan": ["Basic", "Pro"] * 3,
        "Sent": [410, 220, 380, 150, 500, 182],
        "Won": [41, 35, 22, 19, 61, 30],
    }
)
CUSTOMERS = simulated(rows=60).assign(name=[f"Firm {n} Ltd" for n in range(60)])[
    ["name", "plan", "x", "y"]
]


def rows_read(tmp_path, text, **options):
    path = tmp_path / "data.csv"
    path.write_text(text)
    return len(read_table(path, ["Won", "y"], **options))


def csv(data, header=True):
    return data.to_csv(index=False, header=header, lineterminator="\n")


@pytest.mark.parametrize("labels", ["{},Total", "Total {},", "{} Total,", "Subtotal,", "{},All"])
@pytest.mark.parametrize("last", ["", "Grand Total,,1842,208\n", "All,All,1842,208\n"])
def test_subtotals_that_add_up(labels, last, tmp_path):
    blocks = (
        f"{csv(group, False)}{labels.format(region)},{group.Sent.sum()},{group.Won.sum()}\n"
        for region, group in GROUPS.groupby("Region")
    )
    assert rows_read(tmp_path, csv(GROUPS[:0]) + "".join(blocks) + last) == 6


@pytest.mark.parametrize("labels", ["All regions,All plans", "Overall,", "Company,Both", ","])
def test_a_last_row_that_adds_up_whatever_its_label(labels, tmp_path):
    assert rows_read(tmp_path, f"{csv(GROUPS)}{labels},1842,208\n") == 6


def test_a_total_above_the_rows(tmp_path):
    assert rows_read(tmp_path, f"{csv(GROUPS[:0])}Total,,1842,208\n{csv(GROUPS, False)}") == 6


@pytest.mark.parametrize(
    "footer",
    ["Total,,3000,30\nMin,,18,0\nMax,,79,1\n", "\nPlan,Firms,Left,Rate\nBasic,31,12,39%\n"],
)
def test_summaries_under_the_table(footer, tmp_path):
    assert rows_read(tmp_path, csv(CUSTOMERS) + footer) == 60


@pytest.mark.parametrize(
    "name", ["Total Wine Inc", "Count Basie", "Mean Bean Coffee", "All Seasons"]
)
def test_a_customer_with_an_unlucky_name_is_data(name, tmp_path):
    assert rows_read(tmp_path, f"{csv(CUSTOMERS)}{name},Gold,44.5,1\n") == 61


@pytest.mark.parametrize("level", ["Average", "Total Loss"])
def test_a_level_with_an_unlucky_name_is_data(level, tmp_path):
    assert (
        rows_read(
            tmp_path, f"Rating,Sent,Won\nGood,100,10\nPoor,120,40\nFair,90,4\n{level},200,44\n"
        )
        == 4
    )


@given(st.integers(0, 1000), st.integers(6, 40))
def test_a_common_level_named_like_a_total_is_data(tmp_path_factory, seed, rows):
    data = simulated(seed, rows).replace("Basic", "Total Loss").round()
    assert rows_read(tmp_path_factory.mktemp("totals"), csv(data)) == rows


def test_a_ruled_line_under_the_header_is_not_data(tmp_path):
    assert rows_read(tmp_path, f"{csv(GROUPS[:0])}------,----,----,---\n{csv(GROUPS, False)}") == 6


def test_scoring_keeps_a_last_row_that_might_be_a_note(tmp_path):
    text = f"{csv(CUSTOMERS)}New Co,,,\n"
    assert [rows_read(tmp_path, text, keep_doubtful=keep) for keep in (False, True)] == [60, 61]
