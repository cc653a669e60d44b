"""Several models on the same rows and the same folds, and which of them to prefer."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.data.cases import Cases
from xl_logit.data.dataset import Dataset, prepare
from xl_logit.data.siblings import Siblings
from xl_logit.errors import DataError, LogitError, OptionError
from xl_logit.model.cross_validation import cross_validate
from xl_logit.model.findings import Findings
from xl_logit.model.performance import Performance, judge
from xl_logit.options import Options
from xl_logit.reading.table import Table
from xl_logit.stats.distributions import ChiSquareTest
from xl_logit.stats.profile import nested_test
from xl_logit.stats.roc import AucComparison, compare_aucs
from xl_logit.stats.threads import one_blas_thread

# A lead in AUC is not worth more terms under the first, nor under the second unless it is clear.
_TRIFLING, _SLIGHT = 0.005, 0.01
Fitter = Callable[[Dataset, Options], Findings]


@dataclass(frozen=True)
class Contender:
    """`test` is against the largest model nested in it. `gap` is its unseen AUC less the best."""

    name: str
    findings: Findings
    unseen: Performance | None = None
    gap: AucComparison | None = None
    nested: str | None = None
    test: ChiSquareTest | None = None

    @property
    def terms(self) -> int:
        return self.findings.goodness.terms

    @property
    def auc(self) -> float:
        return self.unseen.auc if self.unseen else math.nan

    @property
    def brier(self) -> float:
        return self.unseen.brier_score if self.unseen else math.nan

    @property
    def testable(self) -> bool:
        """Whether its likelihood holds, and the outcome had no say in its terms."""
        found = self.findings
        return found.options.model == "plain" and found.goodness.independent


@dataclass(frozen=True)
class Comparison:
    """`entries` are in the order asked for. `rows_lost` are those that only some could use."""

    entries: Mapping[str, Contender | LogitError]
    rows_lost: int

    @property
    def fitted(self) -> list[Contender]:
        return [each for each in self.entries.values() if isinstance(each, Contender)]

    @property
    def best(self) -> Contender | None:
        """On unseen rows."""
        return _best(self.fitted)

    @property
    def preferred(self) -> Contender | None:
        """The fewest terms among those that do about as well as the best. None, if that is luck."""
        best = self.best
        if best is None or best.unseen is None or not best.unseen.auc_interval.low > 0.5:
            return None
        close = [each for each in self.fitted if each is best or _about_as_good(each.gap)]
        beaten = {each.nested for each in close if self.rejects(each.test)}
        return min((e for e in close if e.name not in beaten), key=lambda e: (e.terms, e.brier))

    def rejects(self, test: ChiSquareTest | None) -> bool:
        return test is not None and test.p_value < 1 - self.fitted[0].findings.confidence


@one_blas_thread()
def compare_models(
    table: Table, models: Mapping[str, Options | LogitError], fit: Fitter
) -> Comparison:
    """A model that cannot be fitted has its error, and does not cost the others any rows."""
    failed = {name: each for name, each in models.items() if isinstance(each, LogitError)}
    settings = {name: each for name, each in models.items() if isinstance(each, Options)}
    datasets: dict[str, Dataset] = {}
    for name, options in settings.items():
        try:
            datasets[name] = prepare(table, options)
        except LogitError as error:
            if isinstance(error, OptionError) and name == options.formula:  # It is mistyped.
                raise
            failed[name] = error
    found: dict[str, Findings] = {}
    while datasets and not found:
        shared = _on_the_same_rows(datasets)
        for name, dataset in shared.items():
            try:
                found[name] = fit(dataset, settings[name])
            except LogitError as error:
                failed[name] = error
                del datasets[name]
        if found and _rows(_on_the_same_rows(datasets)) != _rows(shared):
            found = {}
    if not found:
        raise next(failed[name] for name in models)
    contenders = _with_tests(_judged(found))
    lost = max(dataset.cases.rows for dataset in datasets.values()) - _rows(shared)[0]
    entries = {each.name: each for each in contenders} | failed
    return Comparison({name: entries[name] for name in models}, lost)


def _rows(shared: Mapping[str, Dataset]) -> tuple[int, int]:
    dataset = next(iter(shared.values()))
    return dataset.cases.rows, len(dataset.held_out or ())


def _on_the_same_rows(datasets: Mapping[str, Dataset]) -> dict[str, Dataset]:
    # An ID gives clusters unless a model uses it. Then it does for all.
    first, *_ = every = sorted(datasets.values(), key=lambda dataset: dataset.cluster is None)
    cases = _common([dataset.cases for dataset in every]).rescaled()
    if not 0 < cases.events < cases.total:
        raise DataError(
            "The rows that every model can use do not include both events and non-events.",
            "Keep the rows with blanks {missing:keep}.",
        )
    held = [dataset.held_out for dataset in every if dataset.held_out is not None]
    held_out = _common(held) if held else None
    return {
        name: replace(dataset, cases=cases, held_out=held_out, cluster=first.cluster)
        for name, dataset in datasets.items()
    }


def _common(sets: Sequence[Cases]) -> Cases:
    return reduce(lambda ours, theirs: ours.where(np.isin(ours.positions, theirs.positions)), sets)


def _judged(found: Mapping[str, Findings]) -> list[Contender]:
    first = next(iter(found.values()))
    cases, scores = _held_out(found) if first.dataset.holdout else _out_of_fold(found)
    rate = first.options.population_rate
    unseen = {name: judge(cases, each, first.confidence, rate) for name, each in scores.items()}
    contenders = [Contender(name, each, unseen.get(name)) for name, each in found.items()]
    if (best := _best(contenders)) is None:
        return contenders
    rest = cases.weights, first.confidence, cases.sampling
    gaps = {
        name: compare_aucs(cases.actual, each, scores[best.name], *rest)
        for name, each in scores.items()
        if name != best.name
    }
    return [replace(each, gap=gaps.get(each.name)) for each in contenders]


def _held_out(found: Mapping[str, Findings]) -> tuple[Cases, dict[str, Floats]]:
    cases = _common([each.held_out for each in found.values() if each.held_out is not None])
    if not 0 < cases.events < cases.total:
        raise DataError(
            "The held-out rows that every model can score do not include both events and "
            "non-events.",
            "Choose another holdout {holdout}.",
        )
    return cases, {name: cases.of(each.scores.probability) for name, each in found.items()}


def _out_of_fold(found: Mapping[str, Findings]) -> tuple[Cases, dict[str, Floats]]:
    first = next(iter(found.values()))
    columns = {c.name: c for each in found.values() for c in each.dataset.selection.columns}
    selection = replace(first.dataset.selection, columns=list(columns.values()))
    folds = Siblings(replace(first.dataset, selection=selection), first.options).folds
    if folds is None:
        return first.dataset.cases, {}
    tested = {n: cross_validate(each.built.recipe_for_folds, folds) for n, each in found.items()}
    return folds.tested, {name: each.probability for name, each in tested.items() if each}


def _with_tests(contenders: Sequence[Contender]) -> list[Contender]:
    """Nesting goes by the terms' values and not their names: a line lies within a curve."""

    def tested(larger: Contender) -> Contender:
        smaller = (each for each in contenders if each.testable and each.terms < larger.terms)
        for each in sorted(smaller, key=lambda each: -each.terms) if larger.testable else ():
            own, fewer = larger.findings.design.columns(), each.findings.design.columns()
            if test := nested_test(larger.findings.fit, own, fewer):
                return replace(larger, nested=each.name, test=test)
        return larger

    return list(map(tested, contenders))


def _best(contenders: Sequence[Contender]) -> Contender | None:
    judged = (each for each in contenders if not math.isnan(each.auc))
    return max(judged, key=lambda each: (each.auc, -each.terms), default=None)


def _about_as_good(gap: AucComparison | None) -> bool:
    return gap is not None and -gap.difference < (_SLIGHT if gap.high >= 0 else _TRIFLING)
