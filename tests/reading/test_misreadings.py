"""Ordinary files that could be misread in silence, and honest ones that must raise no alarm."""

import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

import xl_logit
from tests.support.models import assert_same_model, close, message, simulated
from tests.support.needs import shared_file
from xl_logit.options import Reading
from xl_logit.reading.column import Column
from xl_logit.reading.sources import read_table

DATA = simulated(rows=300)
CLEAN = xl_logit.fit(DATA, "y")
HEADER, *LINES = DATA.to_csv(index=False).splitlines()


def drawn(values, **options):
    return np.random.RandomState(3).choice(np.array(values, object), len(DATA), **options)


def with_cells(column, rows, value, data=DATA):
    changed = data.astype({column: object})
    changed.loc[rows, column] = value
    return changed


@pytest.fixture
def saved(tmp_path):
    def save(*lines, encoding="utf-8"):
        (tmp_path / "data.csv").write_bytes("\n".join(lines).encode(encoding))
        return tmp_path / "data.csv"

    return save


@pytest.mark.parametrize(
    ("name", "options", "rows", "log_likelihood"),
    [
        *(
            (name, {}, 300, -182.0587)
            for name in [
                "clean.csv",
                "ticket.csv",
                "zip_xx.csv",
                "clientnum.csv",
                "two_row_header.xlsx",
                "units_row.csv",
                "short_header.tsv",
                "ja_nein.csv",
                "wahr.csv",
                "uncached.xlsx",
            ]
        ),
        ("qualtrics.csv", {"outcome": "Q4"}, 300, -182.0587),
        ("cp1251.csv", {"outcome": "отток", "encoding": "cp1251"}, 300, -182.0587),
        ("gbk.csv", {"outcome": "流失", "encoding": "gbk"}, 300, -182.0587),
        ("sentinel.csv", {"missing": "drop"}, 285, -172.5319),
        ("missing_qmark.csv", {}, 290, -175.7742),
        ("missing_dot.csv", {}, 290, -175.7742),
        ("missing_dash.csv", {}, 290, -175.7742),
        ("r_na.csv", {}, 296, -178.6695),
    ],
)
def test_sample_files_give_rs_answers(name, options, rows, log_likelihood):
    model = xl_logit.fit(shared_file(f"cases/reading/{name}"), **{"outcome": "churn"} | options)
    assert (model.n, round(model.log_likelihood, 4)) == (rows, log_likelihood)


@pytest.mark.parametrize(
    ("lines", "decimal", "first"),
    [
        (["rate,y", "5.250,1", "5,0"], None, 5.25),
        (["rate;y", "5.250;1", "950;0"], ".", 5.25),
        (["rate;fee", "5.250;2.5", "950;1.25"], None, 5.25),
        (["rate;fee", "5.250;2,5", "5;1,25"], None, 5250),
        (["rate;y", "1.200;1", "950;0"], None, 1200),
        (["rate;y", "$5.250;1", "$6;0"], ",", 5250),
        (["rate,y", *(f"5.{n}0,1" for n in range(25, 50)), '"5,5",0'], None, 5.25),
    ],
)
def test_the_option_the_other_columns_and_the_delimiter_outrank_a_guess(
    saved, lines, decimal, first
):
    table = read_table(saved(*lines), reading=Reading(decimal=decimal))
    assert table.column("rate").readable_numbers[0][0] == first


def test_one_whole_number_among_padded_decimals_settles_nothing(saved):
    assert "could mean 5.25 or 5250" in message(saved("rate;y", "5.250;1", "5;0", "6.125;0"), "y")


@pytest.mark.parametrize("separator", [",", ", ", ";"])
@pytest.mark.parametrize("last", [41, 43, 160])
def test_stray_quotes_are_named_by_row(saved, separator, last):
    lines = [f"call {n},{line}".replace(",", separator) for n, line in enumerate(LINES)]
    lines[40], lines[last] = f'"{lines[40]}', lines[last].replace("call", '27" screen')
    header = f"note,{HEADER}".replace(",", separator)
    assert "quotation mark in row 42" in message(saved(header, *lines), "y")


def test_a_cell_may_hold_several_lines(saved):
    address = [f"Flat {n}, 12 High St, Leeds,\nYorkshire, LS1, UK\n0113 {n}" for n in range(300)]
    path = saved(DATA.assign(address=address).to_csv(index=False))
    assert_same_model(xl_logit.fit(path, "y"), CLEAN)


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1251", ["Север", "Юг"]),
        ("cp1250", ["Wrocław", "Kraków"]),
        ("cp1253", ["Αθήνα", "Πάτρα"]),
        ("gbk", ["男", "女"]),
        ("shift_jis", ["サ", "タ"]),
        ("mac_roman", ["Zürich", "Genève"]),
    ],
)
def test_another_code_page_is_asked_for_and_then_read(saved, encoding, labels):
    path = saved(DATA.assign(plan=drawn(labels)).to_csv(index=False), encoding=encoding)
    assert re.search(rf"--encoding.*{encoding}", message(path, "y"))
    assert set(xl_logit.fit(path, "y", encoding=encoding).predictors["plan"].levels) == set(labels)


def test_western_words_need_no_encoding(saved):
    labels = ["créée à São João", "Größe Ö", "þýðing", "Hääyö", "¿Sí? ¡£££ €€!", "m³ «½» 20°C"]
    path = saved(DATA.assign(plan=drawn(labels)).to_csv(index=False), encoding="cp1252")
    assert set(xl_logit.fit(path, "y", "plan").predictors["plan"].levels) == set(labels)


@pytest.mark.parametrize(
    "top",
    [
        [HEADER, "USD,,"],
        [HEADER, "What do you spend?,Which plan?,Did you leave?", "{Q1},{Q2},{Q3}"],
        ["Customer,,y", "x,plan,"],
        ["Customer,plan,Result", "x,,y"],
    ],
)
def test_headers_of_several_rows(saved, top):
    assert_same_model(xl_logit.fit(saved(*top, *LINES), "y"), CLEAN)


def test_a_first_row_with_a_mistake_is_no_header(saved):
    assert "'tbc' in cell A2" in message(saved(HEADER, "tbc,Gold,", *LINES), "y")


def test_a_header_without_a_name_for_the_rows(saved):
    lines = [f'"{n}",{line}' for n, line in enumerate(LINES)]
    assert_same_model(xl_logit.fit(saved(HEADER, *lines), "y"), CLEAN)


@pytest.mark.parametrize("label", ["Total", "Somme", "Suma", "Итого"])
def test_subtotals_above_their_rows(saved, label):
    lines = ["region,dose,won,sent"]
    for region, won in (("N", 14), ("S", 22), ("E", 31)):
        lines += [f"{region},{label},{2 * won + 3},101", f"{region},a,{won},50"]
        lines += [f"{region},b,{won + 3},51"]
    assert xl_logit.fit(saved(*lines), "won", trials="sent").n == 303


@pytest.mark.parametrize("scoring", [False, True])
@pytest.mark.parametrize("last", ["C6,41,2", "Min Lee,,0", "Max,41,", "Total Wine,,1", "\nC6,,"])
def test_no_customer_is_lost_as_a_total(saved, last, scoring):
    lines = ["id,age,claims", "C1,34,0", "C2,51,1", "C3,29,0", "C4,45,1", "C5,38,0", last]
    assert len(read_table(saved(*lines), keep_doubtful=scoring)) == 6


@pytest.mark.parametrize(
    ("values", "code"),
    [
        (range(18, 80), -999),
        (range(18, 80), 999),
        (range(1, 6), 99),
        (range(18, 80), -1),
        (range(0, 90_000, 7), -9),
    ],
)
def test_a_conventional_code_is_a_blank(values, code):
    data = DATA.assign(extra=drawn(values))
    coded = with_cells("extra", slice(0, 29), code, data)
    assert_same_model(xl_logit.fit(coded, "y"), xl_logit.fit(coded.replace(code, None), "y"))
    assert f"{code} (30 cells) in extra" in " ".join(xl_logit.fit(coded, "y").notes)
    assert xl_logit.fit(coded, "y", "extra", missing_codes="none").n == 300


@pytest.mark.parametrize(
    "values",
    [
        range(18, 100),
        [9, 19, 29, 99],
        [-1, 0, 1],
        [-1, *range(1, 800)],
        range(-1200, 900, 3),
        [0, 3000, 41_310, 99_999],
    ],
)
def test_a_true_value_is_no_code(values):
    data = with_cells("extra", [0], min(values), DATA.assign(extra=drawn(values)))
    assert xl_logit.fit(with_cells("extra", [1], max(values), data), "y", "extra").n == 300


@pytest.mark.parametrize("codes", ["0,-1", [0, -1], ["0", "-1"]])
def test_codes_can_be_named_and_spare_the_outcome(codes):
    data = with_cells("x", [3], -1, with_cells("x", [0, 1], 0))
    assert xl_logit.fit(data, "y", missing_codes=codes).n == 297


@pytest.mark.parametrize(("rows", "wrong"), [([4], 1987), ([4], 480), ([4, 50, 90], 5000)])
def test_a_wild_cell_stops_the_fit_or_leads_the_summary(saved, rows, wrong):
    data = with_cells("y", rows, 0, with_cells("x", rows, wrong))
    path = saved(data.to_csv(index=False))
    assert f"'x' has '{wrong}' in cell A6" in message(path, "y")
    assert xl_logit.fit(path, "y", missing_codes=wrong).n == 300 - len(rows)
    summary = xl_logit.fit(path, "y", "x,plan").summary()
    assert summary.startswith("Read this first")
    assert "cell A6" in summary.splitlines()[2]


def test_a_wild_cell_does_not_hide_a_code():
    data = with_cells("x", slice(50, 70), 999, with_cells("y", [4], 0, with_cells("x", [4], 1987)))
    assert "'x' has '1987'" in message(data, "y")


@pytest.mark.parametrize("seed", range(20))
def test_a_long_tail_does_not_stop_the_fit(seed):
    random = np.random.RandomState(seed)
    data = DATA.assign(sales=np.exp(random.normal(DATA.y, 1.5)), calls=random.pareto(2, 300))
    assert xl_logit.fit(data, "y").n == 300


@pytest.mark.parametrize(
    ("cells", "last"),
    [(["1,200", "(300)", "-"], 0), (["$5", "-"], 0), ([" 5 ", " -   "], 0), (["5.5", "-"], np.nan)],
)
def test_a_dash_is_zero_in_accounts_and_else_a_blank(cells, last):
    column = Column("amount", cells, settle_mark=lambda _: ".")
    assert column.numbers()[-1] == pytest.approx(last, nan_ok=True)


def test_na_is_a_level_unless_it_is_rare_or_marks_the_files_blank_numbers():
    common = DATA.assign(plan=drawn(["EU", "NA", "APAC"]))
    assert xl_logit.fit(common, "y", "plan").n == 300
    assert xl_logit.fit(with_cells("plan", [0, 1], "NA"), "y").n == 298
    as_r_writes = with_cells("x", [0], "NA", common)
    assert xl_logit.fit(as_r_writes, "y", "plan").n == (common.plan != "NA").sum()


@pytest.mark.parametrize(
    "labels",
    [
        ["AA", "Aa", "aa"],
        ["AA", "Aa", "aa", "BB"],
        ["1.1", "1.10", "1.2"],
        ["40000000000000011", "40000000000000012", ""],
        ["A", "A+", "A-", "A*"],
    ],
)
def test_different_labels_stay_different(saved, labels):
    path = saved(DATA.assign(plan=drawn(labels)).to_csv(index=False))
    model = xl_logit.fit(path, "y", "plan", categorical="plan")
    assert set(model.predictors["plan"].levels) == set(labels) - {""}


@pytest.mark.parametrize("spelling", ["Gold.", '"Gold"', "GOLD", "gold,"])
def test_a_rare_spelling_is_merged_and_listed(spelling):
    model = xl_logit.fit(with_cells("plan", DATA.index[DATA.plan == "Gold"][:1], spelling), "y")
    assert_same_model(model, CLEAN)
    assert model.notes == [f"Spellings were merged: '{spelling}' as 'Gold' in plan."]


def test_short_labels_from_two_sources_are_merged():
    model = xl_logit.fit(DATA.assign(sex=drawn(["M", "F", "m", "f"])), "y")
    assert len(model.predictors["sex"].levels) == 2


@pytest.mark.parametrize("slip", ["O", "4`", "3x", "five"])
def test_a_typo_in_a_rating_is_named(saved, slip):
    path = saved(with_cells("x", [5], slip, DATA.assign(x=drawn(range(1, 6)))).to_csv(index=False))
    said = " ".join(xl_logit.fit(path, "y").notes) if slip == "five" else message(path, "y")
    assert "cell A7" in said


@pytest.mark.parametrize("name", ["CLIENTNUM", "CUSTNO", "Policy", "Kundennummer"])
def test_ids_under_other_names_are_left_out(name):
    ids = drawn(range(200_000, 990_000, 7), replace=False)
    assert_same_model(xl_logit.fit(DATA.assign(**{name: ids}), "y"), CLEAN)


@pytest.mark.parametrize("name", ["Invoice", "Account", "Salary at hire date"])
def test_amounts_with_unlucky_names_are_used(name):
    amounts = drawn(range(20_000, 70_000, 7), replace=False)
    assert name in xl_logit.fit(DATA.assign(**{name: amounts}), "y").predictors


def test_hidden_rows_and_unsaved_results_are_named(tmp_path):
    workbook, path = openpyxl.Workbook(), tmp_path / "data.xlsx"
    workbook.active.append([*DATA.columns, "twice"])
    for number, row in enumerate(DATA.to_numpy().tolist(), start=2):
        workbook.active.append([*row, f"=2*A{number}"])
        workbook.active.row_dimensions[number].hidden = number < 12
    workbook.save(path)
    hidden, left_out = xl_logit.fit(path, "y").notes
    assert "10 rows that the sheet hides" in hidden
    for text in (left_out, message(path, "y", "twice"), message(path, "twice")):
        assert "formulas with no saved results" in text


@pytest.mark.parametrize("pair", ["Nein Ja", "FALSCH WAHR", "non oui", "No Sí", "нет да", "F T"])
def test_yes_in_other_languages_is_the_event(pair):
    no, yes = pair.split()
    assert_same_model(xl_logit.fit(DATA.assign(y=np.where(DATA.y, yes, no)), "y"), CLEAN)


def test_one_value_against_the_rest():
    data = DATA.assign(y=np.where(DATA.y, "Lost", drawn(["Won", "Open"])))
    model = xl_logit.fit(with_cells("y", [299], "?", data), "y", event="lost")
    assert model.coefficients.to_dict() == close(
        xl_logit.fit(DATA[:299], "y").coefficients.to_dict()
    )
    assert "all count as 'not Lost'" in " ".join(model.notes)


FAULTS = {
    "text among few": with_cells("x", [5], "O", DATA.assign(x=drawn(range(5)))),
    "text among many": with_cells("x", [5], "tbc"),
    "an error cell": with_cells("x", [5], "#REF!", DATA.assign(x=drawn(range(5)))),
    "units": DATA.assign(x=drawn([f"{n} kg" for n in range(40)])),
    "many units": DATA.assign(x=[f"{n} kg" for n in range(300)]),
    "a wild cell": with_cells("x", [1], 1987, with_cells("y", [1], 0)),
    "leakage": DATA.assign(x=DATA.y * DATA.x),
    "three outcomes": with_cells("y", [5], "maybe"),
    "only an ID": pd.DataFrame({"x": [f"C{n}" for n in range(100)], "y": DATA.y[:100]}),
    "only a long ID": pd.DataFrame({"x": [f"C{n}" for n in range(300)], "y": DATA.y}),
    "only dates": pd.DataFrame({"x": pd.date_range("2024", periods=300), "y": DATA.y}),
}
VALUES = {"event": 1, "missing-codes": 1987}


@pytest.mark.parametrize("name", FAULTS)
def test_every_option_that_a_message_offers_works(name):
    said = message(FAULTS[name], "y")
    offered = re.findall(r"\(--([\w-]+)\)", said)
    assert offered or said.endswith("Add another column.")
    for option in offered:
        xl_logit.fit(FAULTS[name], "y", **{option.replace("-", "_"): VALUES.get(option, "x")})


@pytest.mark.parametrize(
    "name",
    [
        "adult",
        "bank_marketing",
        "caravan",
        "credit_data",
        "email",
        "german",
        "hmeq",
        "lending_club",
        "mlc_churn",
        "telco",
    ],
)
def test_real_data_raises_no_alarm_and_is_scored_as_it_was_fitted(name):
    model = xl_logit.fit(shared_file(f"benchmark/{name}.csv"), "y")
    assert not model.wild_values
    assert not model.equation.encoding.blank_codes
    assert model.n > 0.99 * len(model.dataset.table)
    assert model.dataset.cases.of(model.predict().to_numpy()) == pytest.approx(model.probability)
