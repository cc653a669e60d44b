"""Scored rows as labelled columns, and sentences on the run as a whole."""

from collections import Counter

import numpy as np

from xl_logit.arrays import Array
from xl_logit.coded import Coded
from xl_logit.errors import LogitError
from xl_logit.explain.campaign import explain_offer
from xl_logit.explain.figures import money, percent
from xl_logit.explain.monitoring import drift_sentences, expected_sentences
from xl_logit.explain.points import explain_scaling
from xl_logit.explain.quality import performance_sentences
from xl_logit.explain.reasons import reason_columns
from xl_logit.explain.sampling import rate_text
from xl_logit.model.scoring import Scoring
from xl_logit.reading.cells import key_of
from xl_logit.reading.column import Column
from xl_logit.reading.copying import copy_of
from xl_logit.wording import counted, listing

PROBABILITY = "Probability"
GAIN = "Expected gain"
CAUTION = "Caution"


def added_columns(scoring: Scoring) -> dict[str, Array | Coded]:
    """What scoring adds to each row. Text columns hold None where there is nothing to say."""
    outcome, scores = scoring.model.outcome, scoring.scores
    labels = outcome.non_event, outcome.event
    return {
        PROBABILITY: scores.probability,
        **({"Points": card.row_points(scores)} if (card := scoring.model.card) else {}),
        **({} if scoring.gains is None else {GAIN: scoring.gains}),
        "Decision": Coded(np.where(scores.scored, scoring.flagged, -1), labels),
        "Rank": scoring.ranks,
        "Decile": scoring.deciles,
        **reason_columns(scoring),
        "Not scored because": Coded.by_row(scores.problems, len(scoring.table)),
        CAUTION: Coded.by_row(scores.cautions, len(scoring.table)),
    }


def free_header(wanted: str, taken: list[str]) -> str:
    """`wanted`, marked as new if the data already has such a column."""
    keys = set(map(key_of, taken))
    while key_of(wanted) in keys:
        wanted += " (new)"
    return wanted


def scoring_sentences(scoring: Scoring) -> list[str]:
    rows, problems = len(scoring.table), scoring.scores.problems
    scored, card = rows - len(problems), scoring.model.card
    sentences = [
        f"Scored {scored:,} of {counted(rows, 'row')} for {scoring.model.outcome.description}. "
        f"{_explain_flags(scoring, scored)}",
        *_explain_gains(scoring),
        *([explain_scaling(card, scoring.model.outcome.description)] if card else []),
        *scoring.table.notes,
    ]
    reasons = Counter(problems.values()).most_common(5)
    sentences += [f"Not scored, {counted(count, 'row')}: {why}." for why, count in reasons]
    if rest := len(problems) - sum(count for _, count in reasons):
        sentences.append(f"Not scored for other reasons: {counted(rest, 'row')}.")
    cautions = Counter(each for row in scoring.scores.cautions.values() for each in row.split("; "))
    sentences += [f"In {counted(count, 'row')}, {why}." for why, count in cautions.most_common(5)]
    if cautions:
        sentences.append(
            f"Check the units and spelling of the rows with a {CAUTION}: such scores are guesses."
        )
    if scoring.drift:
        sentences += drift_sentences(scoring.drift)
    if isinstance(scoring.check, LogitError):
        sentences.append(f"The scores could not be checked against the outcome. {scoring.check}")
    elif scoring.check:
        if rate := scoring.check.population_rate:
            sentences.append(
                "These rows look oversampled, as the rows fitted were, so the figures that follow "
                f"are weighted to the population's event rate of {rate_text(rate)}."
            )
        decided = None if scoring.by_threshold_alone else scoring.decisions
        sentences += performance_sentences(scoring.check, scoring.threshold, decided=decided)
        if expected := scoring.model.expected:
            sentences += expected_sentences(expected, scoring.check)
    return sentences


def _explain_flags(scoring: Scoring, scored: int) -> str:
    flagged, eligible = np.count_nonzero(scoring.flagged), np.count_nonzero(scoring.eligible)
    count = f"{flagged:,}{f' ({percent(flagged / scored)})' if scored else ''}"
    rules = [f"at a threshold of {scoring.threshold:.4g}"] * scoring.binds
    rules += ["by expected gain"] * bool(scoring.offer)
    said = f"{(listing(rules) or 'from the top of the list').capitalize()}, the model flags {count}"
    if flagged == eligible:
        return f"{said}."
    spare = f" Another {eligible - flagged:,} would qualify." * bool(rules)
    return f"{said}, which is your capacity.{spare}"


def _explain_gains(scoring: Scoring) -> list[str]:
    if not (offer := scoring.offer) or (gains := scoring.gains) is None:
        return []
    total = money(gains[scoring.flagged].sum())
    said = [f"Contacting them is expected to gain {total}. {explain_offer(offer)}"]
    if offer.column and (blank := int(np.sum(np.isnan(gains) & scoring.scores.scored))):
        said.append(
            f"Not ranked or flagged, {counted(blank, 'row')}: {offer.column.name} holds no number."
        )
    return said


def copied_columns(scoring: Scoring) -> list[tuple[str, Array | Coded]]:
    """The columns as they came: numbers as the model read them, and levels as they were typed."""
    table, inputs = scoring.table, scoring.model.equation.inputs
    read = {table.column(name): wanted for name, wanted in inputs.items() if not wanted.dating}

    def copied(column: Column) -> Array | Coded:
        if (wanted := read.get(column)) is None:
            return copy_of(column)
        if wanted.levels:
            return copy_of(column.as_labels)
        return copy_of(column, scoring.scores.values[wanted.name])

    return [(column.name, copied(column)) for column in table.columns]


def scored_columns(scoring: Scoring) -> list[tuple[str, Array | Coded]]:
    names = scoring.table.names
    added = ((free_header(name, names), cells) for name, cells in added_columns(scoring).items())
    return [*copied_columns(scoring), *added]
