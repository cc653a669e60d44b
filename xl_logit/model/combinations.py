"""Finds the combinations of levels whose score would hang on which term was found redundant."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from xl_logit.arrays import Flags
from xl_logit.data.design import Design
from xl_logit.model.estimates import Inference
from xl_logit.terms.parts import Level
from xl_logit.terms.unseen import Unseen


def unseen_combinations(inference: Inference) -> tuple[Unseen, ...]:
    design = inference.design
    if not inference.redundant.any():
        return ()
    categories = [name for name, column in design.encoding.inputs.items() if column.levels]
    redundant = [design.terms[at] for at in np.flatnonzero(inference.redundant).tolist()]
    groups = dict.fromkeys(tuple(c for c in term.columns if c in categories) for term in redundant)
    found = [rule for group in groups if len(group) > 1 for rule in _empty_cells(design, group)]
    needs: dict[Level, set[Level]] = defaultdict(set)
    for pair in combinations(categories, 2):
        if pair[:1] in groups or pair[1:] in groups:
            for rule in _nested(design, pair):
                given = rule.levels[0]
                # No need to say that A needs C, if it needs B and B needs C.
                if not any(rule.without in needs[via] for via in needs[given]):
                    found.append(rule)
                    needs[given] |= {rule.without} if rule.without else set()
    return tuple(dict.fromkeys(found))


def _seen(design: Design, names: tuple[str, ...]) -> Flags:
    seen = np.zeros([len(design.encoding.inputs[name].levels) for name in names], bool)
    seen[tuple(design.values[name] for name in names)] = True
    return seen


def _level(design: Design, name: str, place: int) -> Level:
    return Level(name, design.encoding.inputs[name].levels[place])


def _empty_cells(design: Design, names: tuple[str, ...]) -> Iterator[Unseen]:
    """In an interaction, each combination has a figure of its own, or none."""
    for cell in np.argwhere(~_seen(design, names)).tolist():
        yield Unseen(tuple(_level(design, *each) for each in zip(names, cell, strict=True)))


def _nested(design: Design, pair: tuple[str, str]) -> Iterator[Unseen]:
    """Main effects can be added only if some chain of rows links the two levels."""
    seen = _seen(design, pair)
    linked, wider = np.zeros_like(seen), seen
    while (wider != linked).any():
        linked, wider = wider, wider @ wider.T @ wider
    for a, b in np.argwhere(~linked).tolist():
        first, second = _level(design, pair[0], a), _level(design, pair[1], b)
        if linked[a].sum() == 1:
            yield Unseen((first,), _level(design, pair[1], int(linked[a].argmax())))
        elif linked[:, b].sum() == 1:
            yield Unseen((second,), _level(design, pair[0], int(linked[:, b].argmax())))
        else:
            yield Unseen((first, second))
