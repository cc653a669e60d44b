"""A shrunk model's odds ratios as rows of the sheet: each from one value to another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.explain.figures import value_text
from xl_logit.explain.odds import ends_of
from xl_logit.model.findings import Findings
from xl_logit.model.odds_ratios import OddsRatio
from xl_logit.model.pushes import mean_of
from xl_logit.model.shrunk_inference import ShrunkInference
from xl_logit.terms.parts import Part, Quantity
from xl_logit.workbooks.kit import ArrayFormula, Formula, Page, SheetColumn, sentence
from xl_logit.workbooks.labels import short
from xl_logit.workbooks.odds_ratios.effect import Effect
from xl_logit.workbooks.odds_ratios.wording import FROM_TO, VERSUS, subject
from xl_logit.workbooks.prediction.equation import weighted_coefficients
from xl_logit.workbooks.sentences import live, plain_text

_CHANGE = "A change in {name} from {start} to {end}"


def shrunk_effects(workings: Page, findings: Findings, ratios: Sequence[OddsRatio]) -> list[Effect]:
    effects: list[Effect] = []
    for name, rows in groupby(enumerate(ratios, start=1), lambda row: row[1].predictor.name):
        comparisons = [_Comparison.placed(workings, *row) for row in rows]
        effects += _of_predictor(workings, findings, name, comparisons)
    return effects


@dataclass(frozen=True)
class _Comparison:
    ratio: OddsRatio
    cells: tuple[Formula, ...]
    """Along a curve, the two ends in force. Any other comparison is fixed, and has none."""

    @classmethod
    def placed(cls, workings: Page, row: int, ratio: OddsRatio) -> "_Comparison":
        def in_force(name: str, usual: float) -> Formula:
            typed = f"INDEX({name},{row})"
            text = f"IF(ISNUMBER({typed}),{typed},{usual:.15G})"
            return Formula(str(workings.field(name, Formula(text, usual), label_span=2)), usual)

        ends = (("effect_starts", ratio.start), ("effect_ends", ratio.end))
        along = ends if ratio.change == "curve" else ()
        return cls(ratio, tuple(in_force(name, float(value)) for name, value in along))

    def change_in(self, part: Part, findings: Findings) -> Formula:
        read = findings.equation.variables[part.column]
        ends = np.array([read.encode(self.ratio.start), read.encode(self.ratio.end)])
        before, after = part.values(ends, read).astype(float)
        if not (self.cells and isinstance(part, Quantity)):
            return Formula(f"{after - before:.17G}", after - before)
        start, end = (part.formula_of(cell.text) for cell in self.cells)
        return Formula(f"{end}-{start}", after - before)

    def effect(self, log_ratio: Formula, std_error: Formula, *, adjusted: bool) -> Effect:
        ratio, name = self.ratio, short(self.ratio.predictor.name)
        ends: tuple[float | str, float | str] = ratio.start, ratio.end
        if self.cells:
            start, end = (plain_text(cell.text, cell.value) for cell in self.cells)
            comparison = live(FROM_TO, start=start, end=end)
            who = live(_CHANGE, name=name, start=start, end=end)
        else:
            usual = float(f"{ratio.start:.4g}") if ratio.change == "blank" else ratio.start
            ends = first, second = short(value_text(usual)), short(ends_of(ratio))
            comparison = live(VERSUS, start=first, end=second)
            who = subject(name, ratio.change, first, second)
        held = Formula(str(adjusted).upper(), adjusted)
        no_step = Formula("0", 0.0)
        return Effect(
            sentence(name), comparison, no_step, log_ratio, std_error, who, held, ends=ends
        )


def _of_predictor(
    workings: Page, findings: Findings, name: str, comparisons: Sequence[_Comparison]
) -> Iterator[Effect]:
    """A log ratio is the sum of each part's change times its average coefficient."""
    assert isinstance(findings.inference, ShrunkInference)
    parts, weights = _average_coefficients(findings, name, comparisons)
    sizes = weights @ findings.equation.coefficients
    averages = list(map(weighted_coefficients, map(enumerate, weights), sizes))
    columns = [SheetColumn(name, averages, key="sizes")]
    for at, comparison in enumerate(comparisons):
        changes = [comparison.change_in(part, findings) for part in parts]
        columns.append(SheetColumn("Change", changes, key=f"change_{at}"))
    if any(comparison.cells for comparison in comparisons):
        covariances = enumerate(findings.inference.covariance_of(weights))
        columns += [SheetColumn("Covariance", row, key=f"with_{at}") for at, row in covariances]
    table = workings.table(columns, ruled=False)
    for at, comparison in enumerate(comparisons):
        change, estimate = table[f"change_{at}"], comparison.ratio.estimate
        std_error = Formula(f"{estimate.std_error:.17G}", estimate.std_error)
        if comparison.cells:
            matrix = table["with_0"].through(table.body)
            variance = f"SUM(MMULT({matrix},{change})*{change})"
            variance = variance if parts[1:] else f"{matrix}*{change}^2"
            std_error = ArrayFormula(f"SQRT(MAX(0,{variance}))", estimate.std_error)
        log_ratio = Formula(f"SUMPRODUCT({table['sizes']},{change})", estimate.value)
        yield comparison.effect(log_ratio, std_error, adjusted=len(findings.predictors) > 1)


def _average_coefficients(
    findings: Findings, name: str, comparisons: Sequence[_Comparison]
) -> tuple[list[Part], Floats]:
    """The predictor's parts that the comparisons can move, and the terms' weights in each."""
    terms = findings.equation.terms
    compared = {value for each in comparisons for value in (each.ratio.start, each.ratio.end)}
    weights: dict[Part, Floats] = {}
    for place, term in enumerate(terms):
        for part in term.parts:
            if part.column == name and compared.issuperset(part.reading.levels):
                others = (other for other in term.parts if other is not part)
                own = weights.setdefault(part, np.zeros(len(terms)))
                own[place] = mean_of(others, findings.means)
    return list(weights), np.array(list(weights.values()))
