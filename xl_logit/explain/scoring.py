"""Scored rows as labelled columns, and sentences on the run as a whole."""

from collections import Counter

import numpy as np

from xl_logit.arrays import Array
from xl_logit.errors import LogitError
from xl_logit.explain.figures import percent, value_text
from xl_logit.explain.quality import performance_sentences
from xl_logit.explain.reasons import reason_columns
from xl_logit.model.scoring import Scoring
from xl_logit.reading.cells import key_of
from xl_logit.wording import counted

PROBABILITY = "Probability"


def added_columns(scoring: Scoring) -> dict[str, Array]:
    """What scoring adds to each row. Text columns hold None where there is nothing to say."""
    outcome, scores = scoring.model.outcome, scoring.scores
    labels = np.array([outcome.non_event, outcome.event, None], object)
    problems = np.full(len(scoring.table), None)
    problems[list(scores.problems)] = list(scores.problems.values())
    return {
        PROBABILITY: scores.probability,
        "Decision": labels[np.where(scores.scored, scoring.flagged, 2)],
        "Rank": scoring.ranks,
        "Decile": scoring.deciles,
        **reason_columns(scoring),
        "Not scored because": problems,
    }


def free_header(wanted: str, taken: list[str]) -> str:
    """`wanted`, marked as new if the data already has such a column."""
    keys = set(map(key_of, taken))
    while key_of(wanted) in keys:
        wanted += " (new)"
    return wanted


def scoring_sentences(scoring: Scoring) -> list[str]:
    rows, problems = len(scoring.table), scoring.scores.problems
    scored, flagged = rows - len(problems), np.count_nonzero(scoring.flagged)
    sentences = [
        f"Scored {scored:,} of {counted(rows, 'row')} for {scoring.model.outcome.description}. "
        f"At a threshold of {scoring.threshold:.4g}, the model flags {flagged:,}"
        f"{f' ({percent(flagged / scored)})' if scored else ''}.",
        *scoring.table.notes,
    ]
    reasons = Counter(problems.values()).most_common(5)
    sentences += [f"Not scored, {counted(count, 'row')}: {why}." for why, count in reasons]
    if rest := len(problems) - sum(count for _, count in reasons):
        sentences.append(f"Not scored for other reasons: {counted(rest, 'row')}.")
    for name, count in scoring.far_outside.items():
        low, high = map(value_text, scoring.model.ranges[name])
        sentences.append(
            f"In {counted(count, 'row')}, {name} is far outside the range fitted ({low} to "
            f"{high}). Check its units: such scores are guesses."
        )
    if isinstance(scoring.check, LogitError):
        sentences.append(f"The scores could not be checked against the outcome. {scoring.check}")
    elif scoring.check:
        sentences += performance_sentences(scoring.check, scoring.threshold)
    return sentences
