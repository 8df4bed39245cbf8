"""Lines as flat arrays of ids, made once so that a batch is only a matter of slicing."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from generation.conditions import Condition
from generation.cues import Cues
from generation.vocabulary import LINE_END, is_spoken


class Example(NamedTuple):
    line: str
    condition: Condition
    opening: int = 0  # if not 0, only this many of the first units to be written count


class EncodedLines:
    """Every line's units in the order of writing, one line after another."""

    def __init__(self, examples: Iterable[Example], cues: Cues) -> None:
        config, vocabulary = cues.config, cues.vocabulary
        # A flat network's units are its symbols. A hierarchical one's are whatever turns up.
        known = [] if config.scale == "hierarchical" else vocabulary.symbols
        unit_ids = defaultdict(count(len(known)).__next__, {u: i for i, u in enumerate(known)})
        condition_ids: dict[Condition, int] = defaultdict(count().__next__)
        units, starts, conditions = array("i"), array("q", [0]), array("i")
        for line, condition, opening in examples:
            written = vocabulary.units(line)[:: -1 if config.backward else 1]
            if config.countdown:
                # The sampler counts units, and "7" is two syllables in one.
                condition = replace(condition, length=sum(map(is_spoken, written)))
            units.extend(map(unit_ids.__getitem__, [*written, LINE_END][: opening or None]))
            starts.append(len(units))
            conditions.append(condition_ids[condition])

        self.line_end = unit_ids[LINE_END]
        self.units, self.starts = np.asarray(units), np.asarray(starts)
        self.conditions = np.asarray(conditions)  # for each line, its row in `records`
        self.records = cues.records(list(condition_ids)).numpy()
        self.spoken = np.array(list(map(is_spoken, unit_ids)))  # this and the next two: by unit id
        self.sizes = np.array(list(map(len, unit_ids)))
        self.spellings = np.zeros((len(unit_ids), self.sizes.max()), np.int32)
        if config.scale == "hierarchical":
            for unit, index in unit_ids.items():
                self.spellings[index, : len(unit)] = [vocabulary.symbol_ids[c] for c in unit]
