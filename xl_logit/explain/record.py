"""A model's findings as plain data, for `fit --json`. A figure that is undefined is None."""

import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np

from xl_logit.explain.bands import band_records
from xl_logit.explain.campaign import campaign_record
from xl_logit.explain.drivers import explain_driver, explain_marginal_effect
from xl_logit.explain.notes import notes
from xl_logit.explain.odds import condition_text, explain_odds_ratio
from xl_logit.explain.points import card_record
from xl_logit.explain.sampling import kind_of_test
from xl_logit.explain.shapes import explain_rule
from xl_logit.explain.statistics import DECISIONS, FIT, R_SQUARED, Statistic
from xl_logit.model.campaign import Campaign
from xl_logit.model.card_figures import Scorecard
from xl_logit.model.drivers import Driver
from xl_logit.model.estimates import Estimate, Role
from xl_logit.model.findings import Findings
from xl_logit.model.performance import Performance
from xl_logit.options import Scaling, Stakes
from xl_logit.stats.distributions import ChiSquareTest
from xl_logit.stats.thresholds import recommended_threshold

Record = dict[str, Any]


def record(findings: Findings, stakes: Stakes, scaling: Scaling | None = None) -> Record:
    dataset, scorecard = findings.dataset, Scorecard.of(findings, scaling)
    by_role = {role: [row for row in findings.estimates if row.role is role] for role in Role}
    content = {
        "outcome": findings.outcome.column,
        "event": findings.event,
        "n": findings.n,
        "events": findings.events,
        "weight_kind": findings.weight_kind,
        "population_rate": findings.options.population_rate,
        "cluster": None if dataset.cluster is None else dataset.cluster.name,
        "rows_dropped": findings.rows_dropped,
        "blanks": dict(dataset.dropped.by_column),
        "left_out": {name: why.text for name, why in findings.left_out.items()},
        "model": findings.options.model,
        "free_terms": findings.goodness.terms,
        "method": findings.method,
        "confidence": findings.confidence,
        "notes": [note.text for note in notes(findings)],
        "terms": [
            {"term": row.term.name, **row.estimate.figures(), "intervals": row.estimate.intervals}
            for row in by_role[Role.ESTIMATED]
        ],
        "reference_terms": [
            row.term.name for row in by_role[Role.REFERENCE] + by_role[Role.POOLED]
        ],
        "redundant_terms": [row.term.name for row in by_role[Role.REDUNDANT]],
        "recommended_threshold": stakes.costs and recommended_threshold(*stakes.costs),
        "campaign": campaign_record(Campaign.of(findings, stakes)),
        **_fit(findings),
        **_effects(findings),
        **({"odds_ratios": []} if scorecard and findings.shrunk else {}),
        "scorecard": scorecard and card_record(scorecard),
        **_performance(findings.in_sample, stakes),
        "cross_validated": findings.cross_validated
        and _performance(findings.cross_validated, stakes),
        "holdout": findings.holdout and _performance(findings.holdout, stakes),
        "unseen": findings.unseen and _performance(findings.unseen, stakes),
        "shortfall": findings.shortfall and asdict(findings.shortfall),
        "dominance": findings.dominance and asdict(findings.dominance),
    }
    return plain_data(content)


def _fit(findings: Findings) -> Record:
    influence = findings.influence
    return {
        **_by_key(FIT, findings),
        "r_squared": _by_key(R_SQUARED, findings),
        "test_kind": kind_of_test(findings).lower(),
        "model_test": _test(findings.model_test),
        "tests": [
            {"term": e.effect.name, **_test(e.test), "vif": e.vif} for e in findings.effect_tests
        ],
        "max_leverage": influence.leverage.max(),
        "max_cooks_distance": np.fmax.reduce(influence.cooks_distance),
    }


def _effects(findings: Findings) -> Record:
    return {
        "drivers": _drivers(findings),
        "odds_ratios": [
            {
                "predictor": ratio.predictor.name,
                "from": ratio.start,
                "to": ratio.end,
                "pooled_with": ratio.alike,
                "where": dict(ratio.group),
                **ratio.estimate.figures(),
                "sentence": explain_odds_ratio(findings, ratio),
            }
            for ratio in findings.odds_ratios
        ],
        "pairs": [
            {
                "where": {
                    name: list(map(condition_text, parts)) for name, parts in rule.parts.items()
                },
                "cases": rule.cases,
                **rule.estimate.figures(),
                "sentence": explain_rule(rule),
            }
            for rule in findings.pair_rules
        ],
        "crossings": [asdict(crossing) for crossing in findings.crossings],
        "marginal_effects": [
            {
                "predictor": effect.predictor.name,
                "level": effect.level,
                **_on_probability(effect.estimate),
                "sentence": explain_marginal_effect(effect, findings.outcome.description),
            }
            for effect in findings.marginal_effects
        ],
    }


def _drivers(findings: Findings) -> list[Record]:
    driver_of = {name: driver for driver in findings.drivers for name in driver.names}
    return [_driver(findings, driver_of[name], name) for name in findings.strongest_first]


def _driver(findings: Findings, driver: Driver, name: str) -> Record:
    bands = findings.bands(name)
    return {
        "predictor": name,
        "sentence": explain_driver(findings, driver, name),
        "headline": driver.leads and name == driver.name,
        "strength": driver.strength if name == driver.name else None,
        "judged_with": [other for other in driver.names if other != name],
        "bands": band_records(bands),
    }


def _on_probability(estimate: Estimate) -> Record:
    names = ("std_error", "p_value", "low", "high")
    return {"effect": estimate.value} | {name: getattr(estimate, name) for name in names}


def _performance(performance: Performance, stakes: Stakes) -> Record:
    interval, counts = performance.auc_interval, performance.confusion(stakes.stated_threshold)
    ranked = performance.has_both_outcomes
    return {
        "n": performance.ranking.total,
        "auc": interval.auc,
        "auc_ci": [interval.low, interval.high],
        "ks": performance.ks,
        "brier": performance.brier_score,
        "youden_threshold": performance.youden_threshold if ranked else None,
        "cheapest_threshold": stakes.costs and performance.cheapest_threshold(*stakes.costs),
        "confusion": {"threshold": stakes.stated_threshold, **asdict(counts)}
        | _by_key(DECISIONS, counts),
        "gains": asdict(performance.gains) if ranked else None,
        "calibration": asdict(performance.calibration),
        "hosmer_lemeshow": _test(performance.hosmer_lemeshow),
    }


def _by_key(statistics: Iterable[Statistic], source: object) -> Record:
    return {item.key: item.of(source) for item in statistics}


def _test(test: ChiSquareTest) -> Record:
    return {"chi_square": test.chi_square, "df": test.degrees_of_freedom, "p_value": test.p_value}


def plain_data(content: Any) -> Any:
    if isinstance(content, dict):
        return {key: plain_data(value) for key, value in content.items()}
    if isinstance(content, np.ndarray | np.generic):
        content = content.tolist()
    if isinstance(content, list | tuple):
        return [plain_data(value) for value in content]
    return None if isinstance(content, float) and not math.isfinite(content) else content
