"""Snippets as tensors. Each row is one whole snippet, so no state has to outlive a batch."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor

from generation.conditions import Condition, condition_of
from generation.vocabulary import LINE_END, Vocabulary

_BATCHES_SORTED_TOGETHER = 50


@dataclass(frozen=True, slots=True)
class EncodedLine:
    units: tuple[str, ...]
    condition: tuple[int, int]  # rhyme id, length bucket


Row = Sequence[EncodedLine]


def encode_condition(condition: Condition, vocabulary: Vocabulary) -> tuple[int, int]:
    return vocabulary.rhyme_id(condition.rhyme), condition.bucket


def encode_line(line: str, vocabulary: Vocabulary) -> EncodedLine:
    units = tuple(map(sys.intern, vocabulary.units(line)))
    return EncodedLine(units, encode_condition(condition_of(line), vocabulary))


@dataclass(frozen=True)
class Batch:
    """The rows' steps, one after another, and where each belongs in the padded grid."""

    inputs: list[str]  # [steps]
    targets: list[str]  # [steps]
    conditions: Tensor  # [steps, 2], of the line that the target is in
    mask: Tensor  # [rows, longest], true at the steps

    @classmethod
    def of(cls, rows: Sequence[Row], device: torch.device) -> "Batch":
        sequences = [[unit for line in row for unit in line.units] for row in rows]
        lines = [line for row in rows for line in row]
        lengths = torch.tensor([len(sequence) for sequence in sequences])
        conditions = torch.tensor([line.condition for line in lines]).repeat_interleave(
            torch.tensor([len(line.units) for line in lines]), dim=0
        )
        return cls(
            inputs=[unit for sequence in sequences for unit in (LINE_END, *sequence[:-1])],
            targets=[unit for sequence in sequences for unit in sequence],
            conditions=conditions.to(device),
            mask=(torch.arange(int(lengths.max())) < lengths[:, None]).to(device),
        )


def group_rows(rows: Sequence[Row], batch_size: int, rng: Random) -> list[list[Row]]:
    """Shuffle rows into batches of similar length, which wastes little on padding."""
    shuffled = rng.sample(rows, len(rows))
    batches: list[list[Row]] = []
    pool_size = batch_size * _BATCHES_SORTED_TOGETHER
    for start in range(0, len(shuffled), pool_size):
        pool = shuffled[start : start + pool_size]
        pool.sort(key=lambda row: sum(len(line.units) for line in row))
        batches += [pool[first : first + batch_size] for first in range(0, len(pool), batch_size)]
    return rng.sample(batches, len(batches))
