"""Remarks on a row that Score scores all the same: a new label, or a far-off number."""

from collections.abc import Sequence

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.model.scoring import plausible_range
from xl_logit.workbooks.kit import Formula, Page, SheetColumn
from xl_logit.workbooks.labels import short
from xl_logit.workbooks.prediction.codes import POOLED, Code
from xl_logit.workbooks.prediction.model_cells import CodedPredictor, ModelCells

FAR_OUTSIDE = " is far outside the range fitted"
_GAP = "; "
_SLOTS_A_CELL = 40  # So many keep a formula within Excel's length.


def caution_columns(
    workings: Page, model: ModelCells, codes: Sequence[Sequence[Code]], log_odds: Floats
) -> list[SheetColumn]:
    """For the table that has the rows' codes and log-odds. The last has the key `caution`."""
    _write_limits(workings, model)
    items: list[CodedPredictor | None] = model.padded(model.predictors, None)
    scored, columns = ~np.isnan(log_odds), []
    for first in range(0, model.slots, _SLOTS_A_CELL):
        batch = list(enumerate(items, start=1))[first : first + _SLOTS_A_CELL]
        text = "&".join(filter(None, (_formula(model, *each) for each in batch))) or '""'
        values = tuple(
            "".join(_remark(item, row[slot - 1]) for slot, item in batch if item) if on else ""
            for row, on in zip(codes, scored, strict=True)
        )
        remarks = Formula(f'IF([@log_odds]="","",{text})', values)
        columns.append(SheetColumn("remarks", remarks, key=f"remarks_{first}"))
    joined = "&".join(f"[@{column.key}]" for column in columns)
    rows = zip(*(column.cells.value for column in columns), strict=True)
    caution = Formula(
        f"MID({joined},{len(_GAP) + 1},32000)", tuple("".join(row)[len(_GAP) :] for row in rows)
    )
    return [*columns, SheetColumn("caution", caution, key="caution")]


def _write_limits(workings: Page, model: ModelCells) -> None:
    """The formula twin of `plausible_range`. No level's code falls outside its own."""
    ranges = model.padded([(item.low, item.high) for item in model.predictors], (0, 0))
    lows, highs = np.array(ranges, float).T
    least, most = np.array([plausible_range(*each) for each in ranges]).T
    below = "[@low]-([@high]-[@low])"
    lowest = f"IF(AND([@high]>0,[@high]<1000*[@low]),MAX({below},[@low]/10),{below})"
    columns = [
        SheetColumn("Slot", np.arange(1, model.slots + 1), key="slot"),
        SheetColumn("Low", Formula("INDEX(predictor_lows,[@slot])", lows), key="low"),
        SheetColumn("High", Formula("INDEX(predictor_highs,[@slot])", highs), key="high"),
        SheetColumn("Least", Formula(lowest, least), name="new_least"),
        SheetColumn("Most", Formula("[@high]+([@high]-[@low])", most), name="new_most"),
    ]
    workings.table(columns, ruled=False)


def _formula(model: ModelCells, slot: int, item: CodedPredictor | None) -> str | None:
    code, name = f"[@code_{slot}]", f'"{_GAP}"&INDEX(predictor_labels,{slot})'
    if model.live or (item and not item.column.levels):
        far = f'AND({code}<>"",OR({code}<INDEX(new_least,{slot}),{code}>INDEX(new_most,{slot})))'
        return f'IF({far},{name}&"{FAR_OUTSIDE}","")'
    return f'IF({code}={item.pooled},{name}&"{POOLED}","")' if item and item.pooled else None


def _remark(item: CodedPredictor, code: Code) -> str:
    least, most = plausible_range(item.low, item.high)
    far = not isinstance(code, str) and not least <= code <= most
    remark = FAR_OUTSIDE if far else POOLED if code == item.pooled else ""
    return remark and f"{_GAP}{short(item.column.name)}{remark}"
