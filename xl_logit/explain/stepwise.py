"""What a reader must know of a model whose terms were chosen by AIC."""

from collections.abc import Iterator

from xl_logit.explain.note import Note
from xl_logit.model.findings import Findings
from xl_logit.wording import listing

FLATTERS = "The terms were chosen on these same rows, so the p-values and limits flatter them."


def flattery(findings: Findings) -> str:
    return FLATTERS if findings.options.model == "stepwise" else ""


def stepwise_notes(findings: Findings) -> Iterator[Note]:
    if not flattery(findings):
        return
    offered, kept = findings.dataset.selection.effects, findings.design.effects
    yield Note(
        f"{FLATTERS} Stepwise selection by AIC kept {len(kept):,} of {len(offered):,}. Judge the "
        "model on unseen rows: cross-validation repeats the choice.",
        warning=True,
    )
    used = findings.equation.inputs
    if gone := [e.name for e in offered if e not in kept and all(n in used for n in e.sources)]:
        yield Note(f"Dropped by AIC: {listing(gone, most=20)}.")
    if (cases := findings.dataset.cases).sampling is not None:
        yield Note(
            "AIC needs independent cases, so in choosing the terms these counted as "
            f"{cases.total * cases.worth:,.0f} such cases."
        )
