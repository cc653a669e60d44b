"""The whole model as plain text, for a terminal or a notebook."""

import math

from xl_logit.data.outcome import Outcome
from xl_logit.explain.campaign import campaign_sentences
from xl_logit.explain.drivers import explain_driver, explain_no_driver, strongest_drivers
from xl_logit.explain.figures import (
    confidence_text,
    count_text,
    p_value,
    percent,
    ratio_text,
    rounded,
    significant,
    value_text,
)
from xl_logit.explain.layout import bullets, paragraph, text_table, under_headings
from xl_logit.explain.notes import notes, overview
from xl_logit.explain.odds import explain_crossing, explain_odds_ratio
from xl_logit.explain.points import card_sections
from xl_logit.explain.quality import (
    explain_costs,
    explain_validation,
    performance_sentences,
    where_judged,
)
from xl_logit.explain.sampling import kind_of_limits, kind_of_test
from xl_logit.explain.shapes import change_label, explain_rule
from xl_logit.explain.statistics import (
    DECISIONS,
    FIT,
    JUDGED_ON,
    R_SQUARED,
    RANKING,
    by_label,
    labels_of,
    matrix_rows,
)
from xl_logit.model.campaign import Campaign
from xl_logit.model.card_figures import Scorecard
from xl_logit.model.estimates import Estimate, Role
from xl_logit.model.findings import Findings
from xl_logit.options import Scaling, Stakes
from xl_logit.stats.confusion import Confusion
from xl_logit.wording import counted, printable

_MOST_RULES = 8


def summary(findings: Findings, stakes: Stakes, width: int, scaling: Scaling | None = None) -> str:
    """Sections under underlined headings, with sentences wrapped at `width`."""
    found = notes(findings)
    clear = [explain_driver(findings, driver) for driver in strongest_drivers(findings)]
    if scorecard := Scorecard.of(findings, scaling):
        effects = card_sections(scorecard, width)
    else:
        effects = _shapes(findings, width) if findings.shrunk else _estimates(findings, width)
    sections = {
        "Read this first": bullets([note.text for note in found if note.warning], width),
        "Model": paragraph(overview(findings), width),
        "Strongest drivers": bullets(clear or [explain_no_driver(findings)], width),
        **effects,
        "How good it is": _quality(findings, stakes, width),
        "Fit": _fit(findings, width),
        "Notes": bullets([note.text for note in found if not note.warning], width),
    }
    return under_headings(sections)


def _estimates(findings: Findings, width: int) -> dict[str, list[str]]:
    return {
        "Terms": _terms(findings, width),
        "Odds ratios within groups and along curves": bullets(_within_groups(findings), width),
        "Tests of each predictor": _tests(findings, width),
        "Average effects on probability": _marginal_effects(findings, width),
    }


def _shapes(findings: Findings, width: int) -> dict[str, list[str]]:
    order, rules = findings.strongest_first, findings.pair_rules
    ratios = sorted(findings.odds_ratios, key=lambda ratio: order.index(ratio.predictor.name))
    rows = [[f"{r.predictor.name}: {change_label(r)}", *_ratios(r.estimate)] for r in ratios]
    legend = (
        f"The model has {counted(findings.goodness.terms, 'free term')}, chosen and shrunk to "
        f"predict well, so these {confidence_text(findings.confidence)} limits are approximate. "
        "A curve is flat beyond its ends."
        + " Each odds ratio includes the average effect of the pairs below."
        * bool(rules)
    )
    table = text_table([["", "Odds ratio", "Lower", "Upper"], *rows], width)
    pairs = [explain_rule(rule) for rule in rules[:_MOST_RULES]]
    if more := len(rules) - len(pairs):
        pairs.append(f"The JSON and the report list {more:,} more.")
    return {
        "Odds ratios": [*table, *paragraph(legend, width)] if rows else [],
        "Pairs that matter": bullets(pairs, width),
    }


def _ratios(estimate: Estimate) -> list[str]:
    ratios = estimate.odds_ratio, estimate.odds_ratio_low, estimate.odds_ratio_high
    return [ratio_text(ratio) for ratio in ratios]


def _terms(findings: Findings, width: int) -> list[str]:
    rows = [["Term", "Coefficient", "Std error", "p", "Odds ratio", "Lower", "Upper"]]
    for row in findings.estimates:
        e = row.estimate
        if row.role is Role.ESTIMATED:
            cells = [significant(e.value), significant(e.std_error), p_value(e.p_value)]
            rows.append([row.term.name + " *" * e.separated, *cells, *_ratios(e)])
        else:
            rows.append([row.term.name, row.role.value, *[""] * 5])
    method = "Firth's method" if findings.fit.firth else "maximum likelihood"
    legend = (
        f"Fitted by {method}, with {confidence_text(findings.confidence)} "
        f"{kind_of_limits(findings)} limits."
    )
    if findings.fit.separation and findings.inference.design_based:
        legend += " * Separated: the limits and the p-value are rough."
    elif findings.fit.separation:
        legend += " * Separated: profile limits and a penalised likelihood-ratio p-value."
    return [*text_table(rows, width), *paragraph(legend, width)]


def _within_groups(findings: Findings) -> list[str]:
    sentences = []
    for ratio in findings.odds_ratios:
        if ratio.group or ratio.change == "curve":
            estimate, low, high = _ratios(ratio.estimate)
            sentence = explain_odds_ratio(findings, ratio)
            sentences.append(f"{sentence} Odds ratio {estimate} ({low} to {high}).")
    return [*sentences, *map(explain_crossing, findings.crossings)]


def _tests(findings: Findings, width: int) -> list[str]:
    rows = [[f"{kind_of_test(findings)} test", "Chi-square", "df", "p", "VIF"]]
    tests = [(e.effect.name, e.test, significant(e.vif)) for e in findings.effect_tests]
    for name, test, vif in [*tests, ("Whole model", findings.model_test, "")]:
        cells = rounded(test.chi_square, 2), str(test.degrees_of_freedom), p_value(test.p_value)
        rows.append([name, *cells, vif])
    return text_table(rows, width) if tests else []


def _marginal_effects(findings: Findings, width: int) -> list[str]:
    rows = [["In percentage points", "Effect", "Std error", "Lower", "Upper"]]
    for effect in findings.marginal_effects:
        name, e = effect.predictor.name, effect.estimate
        if effect.level is None:
            label, step = f"{name} per {value_text(effect.predictor.step)}", effect.predictor.step
        else:
            label, step = f"{name} = {value_text(effect.level)}", 1
        cells = (rounded(100 * step * x, 2) for x in (e.value, e.std_error, e.low, e.high))
        rows.append([label, *cells])
    return text_table(rows, width) if len(rows) > 1 else []


def _quality(findings: Findings, stakes: Stakes, width: int) -> list[str]:
    columns = by_label(JUDGED_ON, findings, "summary")
    rows = [[item.label, *(rounded(item.of(p), 4) for p in columns.values())] for item in RANKING]
    counts = [performance.confusion(stakes.stated_threshold) for performance in columns.values()]
    rows.append([f"At a threshold of {stakes.stated_threshold:.4g}:", *[""] * len(counts)])
    for key, label in labels_of(DECISIONS, "summary").items():
        rows.append([f"  {label}", *(percent(getattr(matrix, key)) for matrix in counts)])
    shown, counted = findings.unseen or findings.in_sample, findings.holdout or findings.in_sample
    sentences = performance_sentences(shown, stakes.stated_threshold, own_event=False)
    if stakes.costs:
        sentences.append(explain_costs(shown, *stakes.costs))
    sentences += campaign_sentences(Campaign.of(findings, stakes))
    return [
        *text_table([["", *columns], *rows], width),
        "",
        *paragraph(explain_validation(findings), width),
        f"{where_judged(findings)}:",
        *bullets(sentences, width),
        "",
        "The held-out rows:" if findings.holdout else "The rows fitted:",
        *_matrix(counted.confusion(stakes.stated_threshold), findings.outcome, width),
    ]


def _matrix(counts: Confusion, outcome: Outcome, width: int) -> list[str]:
    no, yes = (printable(label)[:20] for label in (outcome.non_event, outcome.event))
    header, *rows = matrix_rows(counts, no, yes)
    return text_table(
        [header, *([label, count_text(a), count_text(b)] for label, a, b in rows)], width
    )


def _fit(findings: Findings, width: int) -> list[str]:
    found = by_label((*FIT, *R_SQUARED), findings, "summary")
    return text_table(
        [[label, rounded(figure, 4)] for label, figure in found.items() if not math.isnan(figure)],
        width,
    )
