"""Snippets as tensors. Each row is one whole snippet, so no state has to outlive a batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from generation.encoding import EncodedLines

Ids = NDArray[np.integer]
Row = tuple[int, int]  # its first line among the encoded ones, and how many lines it has

_BATCHES_SORTED_TOGETHER = 50


def on_device(ids: Ids, device: torch.device) -> Tensor:
    """Indices are worked out here and sent without waiting, so a GPU never stands idle for them."""
    return torch.from_numpy(ids.astype(np.int64)).to(device, non_blocking=True)


def ranges(starts: Ids, sizes: Ids) -> Ids:
    """The ranges that begin at `starts`, one after another."""
    return np.arange(sizes.sum()) + np.repeat(starts - (sizes.cumsum() - sizes), sizes)


@dataclass(frozen=True)
class Batch:
    """The rows' steps, one after another, and where each belongs in the padded grid."""

    lines: EncodedLines
    shape: tuple[int, int]  # rows, and the steps of the longest
    places: Ids  # [steps], in the flattened grid
    inputs: Ids  # [steps]
    targets: Ids  # [steps]
    conditions: Ids  # [steps], of the line that the target is in
    written: Ids  # [steps], the syllables of that line before the target

    @classmethod
    def of(cls, lines: EncodedLines, rows: Sequence[Row]) -> "Batch":
        first, count = np.array(rows).T
        sizes = lines.starts[first + count] - lines.starts[first]
        targets = lines.units[ranges(lines.starts[first], sizes)]
        inputs = np.roll(targets, 1)
        inputs[sizes.cumsum() - sizes] = lines.line_end
        numbers = ranges(first, count)
        line_sizes = lines.starts[numbers + 1] - lines.starts[numbers]
        spoken = lines.spoken[targets].cumsum() - lines.spoken[targets]
        longest = int(sizes.max())
        return cls(
            lines=lines,
            shape=(len(rows), longest),
            places=ranges(np.arange(len(rows)) * longest, sizes),
            inputs=inputs,
            targets=targets,
            conditions=np.repeat(lines.conditions[numbers], line_sizes),
            written=spoken - np.repeat(spoken[line_sizes.cumsum() - line_sizes], line_sizes),
        )


def group_rows(starts: Ids, rows: Sequence[Row], size: int, rng: Random) -> list[list[Row]]:
    """Shuffle rows into batches of similar length, which wastes little on padding.

    `starts` has the first step of each line, and then the end of the last.
    """
    shuffled = rng.sample(rows, len(rows))
    batches: list[list[Row]] = []
    pool_size = size * _BATCHES_SORTED_TOGETHER
    for start in range(0, len(shuffled), pool_size):
        pool = shuffled[start : start + pool_size]
        first, count = np.array(pool).T
        order = (starts[first + count] - starts[first]).argsort(kind="stable").tolist()
        batches += [[pool[i] for i in order[at : at + size]] for at in range(0, len(pool), size)]
    return rng.sample(batches, len(batches))
