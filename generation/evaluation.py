"""How well a network predicts verse that it has not seen."""

import math
from collections.abc import Sequence
from itertools import accumulate
from random import Random

import torch

from generation.batches import Batch, group_rows
from generation.conditions import condition_of
from generation.cues import Cues
from generation.encoding import EncodedLines, Example
from generation.networks import Network
from generation.vocabulary import syllable_units


class HeldOut:
    """Snippets, encoded once for one network. Each line's condition is its own key and length."""

    def __init__(self, snippets: Sequence[Sequence[str]], cues: Cues) -> None:
        lines = [line for snippet in snippets for line in snippet]
        self._lines = EncodedLines((Example(line, condition_of(line)) for line in lines), cues)
        sizes = list(map(len, snippets))
        rows = list(zip(accumulate(sizes, initial=0), sizes, strict=False))
        self._groups = group_rows(self._lines.starts, rows, 128, Random(0))
        # What a player would see. Line ends and the hierarchical model's boundary marks cost bits,
        # but boundary marks are not characters, so all the models share one denominator.
        self.characters = sum(len("\n".join(snippet)) for snippet in snippets)
        self.syllables = sum(len(syllable_units(line)) + 1 for line in lines)  # with marks and ends

    @torch.no_grad()
    def nats(self, network: Network) -> float:
        network.eval()
        costs = [network(Batch.of(self._lines, group)) for group in self._groups]
        return float(torch.cat(costs).double().sum())

    def bits_per_character(self, network: Network) -> float:
        return self.nats(network) / math.log(2) / self.characters
