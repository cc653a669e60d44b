"""The notes for a report without rows. Only those known to quote no row are passed on."""

import re
from dataclasses import replace

from xl_logit.explain.note import Note
from xl_logit.explain.notes import counting_notes, notes, technical_notes
from xl_logit.model.anonymous import AnonymousFindings
from xl_logit.wording import counted, listing


def explain_changes(model: AnonymousFindings) -> list[str]:
    """How the fit differs from that of a report with rows."""
    said = []
    if model.pooled:
        said.append(f"Levels with one case were pooled, in {listing(model.pooled, most=20)}.")
    if model.lone_rows:
        rows = counted(model.lone_rows, "row")
        said.append(f"Not fitted, as being alone in a level or a blank: {rows}.")
    return said


def anonymous_notes(model: AnonymousFindings) -> list[Note]:
    safe = list(counting_notes(model))
    found = [replace(n, finding=re.sub(r"; the first is row \d+", "", n.finding)) for n in safe]
    if model.left_out:
        found.append(Note(f"Columns left out: {listing(model.left_out, most=50)}."))
    found += map(Note, explain_changes(model))
    technical = technical_notes(model)
    others = (note for note in notes(model) if note not in safe and note.text not in technical)
    withheld = [note for note in others if not note.finding.startswith("Left out")]
    if withheld:
        serious = sum(note.warning for note in withheld)
        found.append(
            Note(
                f"{counted(len(withheld), 'more note')} may quote a row"
                f"{f' ({serious} serious)' if serious else ''}. To read them, run xl-logit fit.",
                warning=bool(serious),
            )
        )
    return found
