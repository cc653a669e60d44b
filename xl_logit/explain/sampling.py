"""What the rows stand for, which belong together, and what could flatter the AUC."""

from collections.abc import Iterator

from xl_logit.data.selection import named_columns
from xl_logit.explain.figures import percent, rounded, significant
from xl_logit.explain.note import Note
from xl_logit.model.findings import Findings
from xl_logit.wording import counted, listing

FEW_CLUSTERS = 30
MANY_COPIES = 0.05


def rate_text(rate: float) -> str:
    return percent(rate) if 0.01 <= rate <= 0.99 else f"{100 * rate:.4g}%"


def population_text(findings: Findings) -> str:
    """To follow the sentence on the rows fitted; empty if they are the population."""
    if findings.population.sampling_weights is None:
        return ""
    rate = rate_text(findings.population.rate)
    return f" Its probabilities are for a population in which {rate} have it."


def kind_of_test(findings: Findings) -> str:
    return "Wald" if findings.inference.design_based else "Likelihood-ratio"


def kind_of_limits(findings: Findings) -> str:
    if findings.shrunk:
        return "approximate"
    if findings.dataset.cluster is not None:
        return "clustered"
    if findings.inference.design_based:
        return "design-based"
    kinds = {"wald": "Wald", "profile": "profile-likelihood", "robust": "robust (HC0)"}
    return kinds[findings.inference.intervals]


def sampling_notes(findings: Findings) -> Iterator[Note]:
    """Those that take no further computing."""
    cases, options = findings.dataset.cases, findings.options
    if cases.sampling_weights is not None:
        yield Note(
            f"The weights are sampling weights. Rates and counts are weighted, to a total of "
            f"{significant(cases.total * cases.scale)}. Limits and tests rest on the "
            f"{counted(cases.rows, 'row')}, which tell about as much as "
            f"{cases.effective.total:,.0f} equal cases."
        )
    if options.population_rate is not None:
        yield Note(
            f"The event rate is {rate_text(cases.rate)} in the rows fitted and "
            f"{rate_text(options.population_rate)} in the population. The intercept was moved to "
            "match, and precision, lift, counts and costs are for as many cases at the "
            "population's rate. The odds ratios are unchanged."
        )
    yield from _clusters(findings)
    if findings.inference.design_based and options.intervals == "profile":
        yield Note(f"Profile limits are not valid here, so they are {kind_of_limits(findings)}.")


def unseen_notes(findings: Findings) -> Iterator[Note]:
    """Those that take a search for copies, or more fits."""
    if dominance := findings.dominance:
        one = len(dominance.columns) == 1
        it, named = "it" if one else "them", named_columns(findings.options, findings.dataset.table)
        yield Note(
            f"{listing(dominance.columns)} {'supplies' if one else 'supply'} nearly all of the "
            f"AUC of {rounded(dominance.auc, 2)} on unseen rows. Without {it} the AUC is "
            f"{rounded(dominance.auc_without, 2)}.",
            "Leave out any column that you will not know before the outcome {exclude}.",
            warning=not set(dominance.columns) <= named,
        )
    yield from _copies(findings)
    if copies := findings.siblings.held_out_copies:
        yield Note(
            f"Copies of rows fitted make up {copies:,} of the held-out rows, which flatters the "
            "held-out figures. Remove the copies, or trust the cross-validated figures.",
            warning=True,
        )
    elif (known := findings.siblings.held_out_siblings) and findings.dataset.cluster is not None:
        name = findings.dataset.cluster.name
        yield Note(
            f"In {known:,} of the held-out rows, the {name} is also among the rows fitted. For a "
            f"new {name}, trust the cross-validated figures."
        )


def _clusters(findings: Findings) -> Iterator[Note]:
    column, cases = findings.dataset.cluster, findings.dataset.cases
    if column is None or cases.sampling is None:
        return
    clusters = cases.sampling.size
    few = clusters < max(FEW_CLUSTERS, 2 * findings.goodness.terms)
    yield Note(
        f"The {counted(cases.rows, 'row')} belong to {clusters:,} values of {column.name}. The "
        "rows of each stay in one fold, and limits and tests allow for their being alike."
        + " With so few clusters, the limits and p-values are too hopeful."
        * few,
        "" if findings.options.cluster else "If they are unrelated, say so {cluster:none}.",
        warning=few,
    )


def _copies(findings: Findings) -> Iterator[Note]:
    copies, dataset = findings.siblings.copied_rows, findings.dataset
    if copies is None:
        return
    share, outcome = copies.rows / dataset.cases.rows, findings.outcome
    first = dataset.table.row_numbers[copies.positions[0]]
    are = "is a copy of another row" if copies.rows == 1 else "are copies of other rows"
    oversampled = copies.actual.all() and not outcome.counted
    which = f", all with {outcome.description}" * bool(oversampled)
    text = (
        f"{counted(copies.rows, 'row')} ({percent(share)}) {are}{which}; the first is row "
        f"{first}. Copies stay in one fold, so they do not flatter the cross-validated AUC."
    )
    if share < MANY_COPIES or (dataset.cluster is not None and not oversampled):
        yield Note(text)
    elif oversampled and findings.options.population_rate is None:
        yield Note(
            f"{text} But they raise every probability, and make limits and p-values too hopeful.",
            "Remove them. If the file is still richer in events than real life, give the true "
            "rate {population_rate}.",
            warning=True,
        )
    else:
        yield Note(
            f"{text} But they make limits and p-values too hopeful.",
            "Remove them, or name the column that tells whose rows they are {cluster}.",
            warning=True,
        )
