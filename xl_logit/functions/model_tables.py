"""The tables of a fitted model: its terms, its fit and its effects."""

from collections.abc import Iterator, Sequence

from xl_logit.explain.drivers import explain_marginal_effect
from xl_logit.explain.figures import value_text
from xl_logit.explain.odds import explain_crossing, explain_odds_ratio, group_text
from xl_logit.explain.quality import (
    explain_accuracy,
    explain_calibration,
    explain_confusion,
    explain_gains,
    explain_validation,
)
from xl_logit.explain.sampling import kind_of_test, unseen_notes
from xl_logit.explain.statistics import AUC, BRIER, FIT, R_SQUARED, UNSEEN, by_label
from xl_logit.explain.stepwise import flattery
from xl_logit.functions.fit_notes import add_reading, headline, model_notes, note_of_term
from xl_logit.functions.returned import Rows, in_a_formula, limit_headers, pieces, shortened, table
from xl_logit.model.estimates import Role, TermEstimate
from xl_logit.model.findings import Findings
from xl_logit.model.odds_ratios import OddsRatio
from xl_logit.stats.distributions import ChiSquareTest
from xl_logit.wording import listing

Row = Sequence[object]
_FIGURES = ("Coefficient", "Std. error", "z", "p-value", "Odds ratio")


def fit_table(findings: Findings) -> Rows:
    """Notes on the whole model start beside the intercept. Any that do not fit there go below."""
    beside_intercept, *below = model_notes(findings)
    notes = {
        row.term: note_of_term(findings, place) if row.term.parts else beside_intercept
        for place, row in enumerate(findings.estimates)
    }
    add_reading(findings, notes, below)
    ordered = (row for _, row in _in_column_order(findings))
    rows: list[Row] = [[row.term.name, *_figures(row), notes[row.term]] for row in ordered]
    header = ["Term", *_FIGURES, *limit_headers(findings.confidence), "Note"]
    return table(header, rows + [[""] * (len(header) - 1) + [note] for note in below])


def stats_table(findings: Findings) -> Rows:
    rows = [[label, value, "", "", "", note] for label, value, note in _measures(findings)]
    fitted, kind = (
        "On the rows fitted.",
        f"{kind_of_test(findings)} tests. {flattery(findings)}".strip(),
    )
    rows.append([*_test("Hosmer-Lemeshow test", findings.in_sample.hosmer_lemeshow), "", fitted])
    rows.append([*_test("Test of the model", findings.model_test), "", kind])
    rows += [[*_test(f"Test of {t.effect.name}", t.test), t.vif] for t in findings.effect_tests]
    rows += [[*row, *[""] * (5 - len(row)), note] for *row, note in _what_to_expect(findings)]
    return table(["Statistic", "Value", "df", "p-value", "VIF", "Note"], rows)


def effects_table(findings: Findings) -> Rows:
    header = ["Measure", "Predictor", "Change", "Group", "Estimate", "Std. error", "p-value"]
    ratios = [_odds_ratio(findings, ratio) for ratio in findings.odds_ratios]
    rows = [*_marginal_effects(findings), *ratios, *_crossings(findings)]
    if warning := flattery(findings):
        rows.append(["Warning", *[""] * (len(header) + 1), warning])
    return table([*header, *limit_headers(findings.confidence), "Meaning"], rows)


def _in_column_order(findings: Findings) -> list[tuple[int, TermEstimate]]:
    """Main effects follow known_x and not `terms`, as rows without headers are scored by place."""
    places = {name: at for at, name in enumerate(findings.dataset.table.names)}
    inputs = findings.equation.inputs

    def order(entry: tuple[int, TermEstimate]) -> tuple[int, int]:
        parts = entry[1].term.parts
        first = inputs[parts[0].sources[0]].source if len(parts) == 1 else None
        return len(parts), 0 if first is None else places[first]

    return sorted(enumerate(findings.estimates), key=order)


def _figures(row: TermEstimate) -> Row:
    found = row.estimate
    if row.role is not Role.ESTIMATED:
        return [0, "", "", "", "" if row.role is Role.REDUNDANT else 1, "", ""]
    test = ("", "") if found.intervals == "approximate" else (found.z, found.p_value)
    return [
        found.value,
        found.std_error,
        *test,
        found.odds_ratio,
        found.odds_ratio_low,
        found.odds_ratio_high,
    ]


def _measures(findings: Findings) -> Iterator[tuple[str, float, str]]:
    goodness, counts = findings.goodness, findings.in_sample.confusion()
    yield "Cases", goodness.cases, shortened(headline(findings))
    yield "Events", findings.events, ""
    yield "Rows dropped", findings.rows_dropped, ""
    for item in (*FIT, *R_SQUARED):
        if (value := item.of(findings)) is not None:
            yield item.label, value, item.meaning
    yield AUC.label, findings.auc, explain_validation(findings)
    for label, tested in by_label(UNSEEN, findings, "function").items():
        yield f"{label} {AUC.label}", tested.auc, ""
    yield "Accuracy at 0.5", counts.accuracy, explain_accuracy(counts)
    yield BRIER.label, BRIER.of(findings.in_sample), ""


def _what_to_expect(findings: Findings) -> Iterator[Row]:
    """Each row ends in its note."""
    if unseen := findings.unseen:
        where, counts = "Holdout" if findings.holdout else "Cross-validated", unseen.confusion()
        yield f"{where} accuracy at 0.5", counts.accuracy, explain_confusion(counts, 0.5)
        yield f"{where} Brier score", unseen.brier_score, ""
        if unseen.has_both_outcomes:
            yield f"{where} lift, top tenth", unseen.gains.lift[0], explain_gains(unseen)
        yield *_test(f"{where} calibration", unseen.hosmer_lemeshow), explain_calibration(unseen)
    if findings.dominance:
        label = f"AUC without {listing(findings.dominance.columns)}"
        yield shortened(label), findings.dominance.auc_without, ""
    for note in unseen_notes(findings):
        first, *rest = pieces(note.worded(in_a_formula))
        yield "Warning" if note.warning else "Note", first
        yield from (("", piece) for piece in rest)


def _test(label: str, test: ChiSquareTest) -> list[object]:
    return [label, test.chi_square, test.degrees_of_freedom, test.p_value]


def _marginal_effects(findings: Findings) -> Iterator[Row]:
    for effect in findings.marginal_effects:
        found, level, reference = effect.estimate, effect.level, effect.reference
        change = "per 1" if level is None or reference is None else _from_to(reference, level)
        yield [
            *("Effect on probability", effect.predictor.name, change, "All cases"),
            *(found.value, found.std_error, found.p_value, found.low, found.high),
            shortened(explain_marginal_effect(effect, findings.outcome.description)),
        ]


def _odds_ratio(findings: Findings, ratio: OddsRatio) -> Row:
    found = ratio.estimate
    steady = {"step": f"per {value_text(ratio.end)}", "doubling": "doubling"}
    change = steady.get(ratio.change, _from_to(ratio.start, ratio.end))
    return [
        *(
            "Odds ratio",
            ratio.predictor.name,
            change,
            shortened(group_text(ratio.group)) or "All cases",
        ),
        *(found.odds_ratio, "", found.p_value, found.odds_ratio_low, found.odds_ratio_high),
        shortened(explain_odds_ratio(findings, ratio)),
    ]


def _crossings(findings: Findings) -> Iterator[Row]:
    for crossing in findings.crossings:
        groups = f"{crossing.group_by} = {' and '.join(map(value_text, crossing.groups))}"
        yield [
            *("Lines cross at", crossing.predictor, "", shortened(groups), crossing.at),
            *("", "", "", "", shortened(explain_crossing(crossing))),
        ]


def _from_to(start: float | str, end: float | str) -> str:
    return shortened(f"{value_text(start)} to {value_text(end)}")
