"""What the sheets Threshold and Performance know of the rows that they judge.

A report lists its rows, and a template has them pasted later. Both give the defined names
`actual` (1 or 0), `probability`, `predicted`, `event_label` and `non_event_label`, and differ
only in how they count, so one builder serves for each sheet.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

from xl_logit.explain.figures import UNDEFINED
from xl_logit.model.performance import Performance
from xl_logit.options import USUAL_THRESHOLD, Stakes
from xl_logit.stats.ranking import Ranking
from xl_logit.workbooks.evaluation.unseen import listed
from xl_logit.workbooks.kit import NOT_CACHED, Formula, Page, Sheet, styles
from xl_logit.workbooks.sentences import NOTHING

LEFT_OUT = -1
"""Stands for the probability of a row that a FREQUENCY must not count."""
COSTS_GIVEN = "cost_given"
PREDICTED = "IF({probability}>={threshold.text},1,0)"


@dataclass(frozen=True)
class Decision(Stakes):
    """What the inputs of the sheet Threshold hold when it is written.

    A threshold that `follows_costs` is a formula, until the reader types over it.
    """

    threshold: float = USUAL_THRESHOLD
    other_threshold: float = 0.3
    follows_costs: bool = False

    @classmethod
    def of(cls, stakes: Stakes) -> "Decision":
        decision = cls(**vars(replace(stakes, threshold=stakes.line)))
        if stakes.threshold is not None:
            return decision
        other = decision.other_threshold if stakes.line == USUAL_THRESHOLD else USUAL_THRESHOLD
        return replace(decision, other_threshold=other, follows_costs=True)

    @property
    def draws_line(self) -> bool:
        return not self.follows_costs or self.costs is not None

    @property
    def typed_threshold(self) -> Formula | float:
        text = f"IF({COSTS_GIVEN},cost_fp/(cost_fp+cost_fn),{USUAL_THRESHOLD})"
        return Formula(text, self.threshold) if self.follows_costs else self.threshold

    @property
    def cell(self) -> Formula:
        """The threshold's cell, which rows and cases read before its sheet is written."""
        return Formula("threshold", self.threshold)

    @property
    def prices(self) -> tuple[float, float]:
        """The costs, or 1 for each mistake until they are given."""
        return self.costs or (1, 1)


class JudgedRows(ABC):
    ranking: Ranking
    event: str
    non_event: str
    fitted_here: bool
    """Whether the probabilities come from a model fitted to these very rows."""
    scope: str
    """A sentence on which rows are judged."""
    notice: Formula
    """A warning for the top of each sheet; empty when all is well."""
    cross_validated: Performance | None = None
    """What to expect, where the rows judged are those fitted."""
    sampled: Performance | None = None
    """Of the rows judged, if they are not independent counts: formulas cannot test those."""
    exact: Performance | None = None
    """Of the rows judged, if the sheets have only their counts in steps."""
    subject: str = ""
    """What is predicted, for the titles of charts that may be copied to a slide."""
    coarse: bool = False
    """Whether the bands hide some of the order, which `write_within_bands` makes up for."""
    ready: ClassVar[str | None] = None
    """A condition that holds when there are rows to judge, unless there always are."""
    summing: ClassVar[type[Formula]] = Formula
    """The kind of formula that `total` needs."""

    @property
    def fixed(self) -> Performance | None:
        """Where the gains and the calibration come from, if not from formulas over the rows."""
        return self.cross_validated or self.sampled or self.exact

    @cached_property
    def unseen(self) -> Ranking | None:
        return listed(self.cross_validated.ranking) if self.cross_validated else None

    @property
    def count_style(self) -> styles.Style:
        """Weights can leave a class so few cases that their fractions matter."""
        rarer = min(self.ranking.total_events, self.ranking.total_non_events)
        if rarer >= 100 or not (self.ranking.events % 1).any():
            return styles.COUNT
        return styles.DECIMAL_1 if rarer >= 10 else styles.DECIMAL_3

    def titled(self, title: str, *, expected: bool = True) -> str:
        """`expected` charts draw the cross-validated probabilities, where there are any."""
        if not self.subject:
            return title
        source = "rows fitted" if self.fitted_here else "held-out rows"
        crossed = expected and self.cross_validated
        return f"{title}: {self.subject} ({'cross-validated' if crossed else source})"

    @abstractmethod
    def write_bands(self, sheet: Sheet, threshold: Formula) -> None:
        """Count the rows in bands of rising probability, with `write_band_table`."""

    @abstractmethod
    def count(self, predicted: int, actual: int) -> str:
        """One cell of the confusion matrix."""

    @abstractmethod
    def total(self, expression: str) -> str:
        """The sum over the cases of an expression in `actual` and `probability`."""

    @abstractmethod
    def frequency(self, actual: int, values: str, edges: str) -> str:
        """The cases of one class in each band. Other rows must land in a first band."""

    def left_out(self, actual: int, counted: float) -> Any:
        """What `frequency` gives for that first band, if Python can know."""
        return NOT_CACHED

    @abstractmethod
    def cut_above(self, cases: str) -> str:
        """The threshold that leaves this many cases unflagged."""

    @abstractmethod
    def limit_above(self, place: str, score: float) -> Formula:
        """A limit that takes in the case at `place` from the bottom, which has this `score`."""

    def when_ready(self, text: str, otherwise: str = f'"{NOTHING}"') -> str:
        return f"IF({self.ready},{text},{otherwise})" if self.ready else text

    def figure(self, text: str, value: Any, kind: type[Formula] = Formula) -> Formula:
        """A number for a reader, which is a dash until there are rows."""
        return kind(self.when_ready(text), value, UNDEFINED)

    def working(self, text: str, value: Any, kind: type[Formula] = Formula) -> Formula:
        """A number for other formulas and for charts, which is 0 until there are rows."""
        return kind(self.when_ready(text, "0"), value)

    def remark(self, text: Formula) -> Formula:
        return Formula(self.when_ready(text.text, '""'), text.value)

    def write_notice(self, page: Page) -> None:
        area = page.text(self.notice, styles.STRONG.but(indent=1, shrink=True, wrap=False))
        page.sheet.highlight(area, f'{area.local}<>""', styles.WARNING.but(bold=True))
