"""What fit.xlsx holds in its input cells, and Python's model of the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from xl_logit.api import fit
from xl_logit.model.findings import Findings
from xl_logit.workbooks.templates.fit.columns import AS_CATEGORY, SKIP


@dataclass(frozen=True)
class Pasted:
    rows: Sequence[Sequence[Any]]
    """With the headers first."""
    event: str | None = None
    switches: Mapping[str, str] = field(default_factory=dict)
    """By header."""
    interaction: tuple[str, str] | None = None
    outcome: str | None = None

    def fitted(self) -> Findings:
        headers, *rows = self.rows
        outcome, *pair = (
            f"`{name.replace('`', '``')}`"
            for name in (self.outcome or headers[0], *(self.interaction or ()))
        )
        model = fit(
            pd.DataFrame(rows, columns=list(headers), dtype=object),
            formula=f"{outcome} ~ ." + (f" + {':'.join(pair)}" if pair else ""),
            event=self.event,
            exclude=[name for name, switch in self.switches.items() if switch == SKIP],
            categorical=[name for name, switch in self.switches.items() if switch == AS_CATEGORY],
            method="ml",
        )
        return with_levels_as_seen(model)


def with_levels_as_seen(model: Findings) -> Findings:
    selection = replace(model.dataset.selection, levels_as_seen=True)
    return Findings(replace(model.dataset, selection=selection), model.options)
