"""What a network makes of earlier lines: its state, and a next line's cost and punctuation."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from generation.batches import Ids, on_device
from generation.next_line.lexicon import WORD_END
from generation.next_line.networks import NextLineNetwork, State
from generation.next_line.steps import (
    ENDING_SLOTS,
    ENDINGS,
    MOST_LINES,
    Column,
    Script,
    ending_of,
)


def script_for(network: NextLineNetwork, lines: Sequence[str]) -> Script:
    return Script(lines, network.vocabulary, phonemes=network.reads_phonemes)


def openings_after(
    network: NextLineNetwork, contexts: Sequence[Sequence[str]], places: Sequence[int]
) -> Ids:
    """The first step of the line after each context, which is at this place in its verse."""
    lines = [line for context in contexts for line in [*[""] * ENDINGS, *context][-ENDINGS:]]
    numbers = ENDINGS * np.arange(1, len(contexts) + 1)
    before = np.array(list(map(len, contexts)))
    return script_for(network, lines).openings(numbers, before, np.array(places))


class Context:
    """A verse so far, from its first line. The network reads as much of its end as it can."""

    def __init__(self, network: NextLineNetwork, verse: Sequence[str], rhyme: str = "") -> None:
        lines = verse[-(MOST_LINES - 1) :]
        self._network, self.opening = network, openings_after(network, [lines], [len(verse)])
        self.state: State | None = None
        if lines:
            places = np.arange(len(verse) - len(lines), len(verse))
            grid = script_for(network, lines).rows([(0, len(lines))], places)
            _, self.state = network.read(on_device(grid, network.device))
        endings = self.opening[0, Column.ENDINGS :].reshape(ENDINGS, ENDING_SLOTS)
        if rhyme and ending_of(rhyme) not in endings.tolist():
            endings[0] = ending_of(rhyme)  # as if the last line had ended so

    def _each(self, script: Script, numbers: Ids) -> tuple[Ids, State | None]:
        count = len(numbers)
        grid = script.grid(numbers, self.opening.repeat(count, axis=0), np.ones(count, int))
        return grid, self.state and [part.expand(count, -1) for part in self.state]

    def nats(self, script: Script, numbers: Ids) -> Tensor:
        """What each of these lines costs as the next one, with its spelling."""
        costs = self._network.costs(*self._each(script, numbers))
        return (costs.symbols + costs.spellings).sum(dim=1)

    def marks(self, lines: Sequence[str]) -> list[list[int]]:
        """For each line, as the next one, the likeliest mark after each word."""
        grid, state = self._each(script_for(self._network, lines), np.arange(len(lines)))
        outputs, _ = self._network.read(on_device(grid, self._network.device), state)
        ends = torch.from_numpy(grid[..., Column.SYMBOL] == WORD_END)
        marks = self._network.mark_logits(outputs[ends]).argmax(dim=2)
        return [[*m[1:, 0].tolist(), int(m[-1, 1])] for m in marks.split(ends.sum(dim=1).tolist())]
