"""The phoneme model as a generator: whole snippets, sampled and never ranked."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
import torch

from generation.config import Truncation
from generation.next_line.contexts import mark_logits, openings_after, script_for
from generation.next_line.decoders import Decoder, Dice
from generation.next_line.drafts import Drafts, begin
from generation.next_line.networks import NextLineNetwork
from generation.next_line.steps import CHUNK, punctuated
from generation.sampling import Request
from generation.text import UNKNOWN

_AT_ONCE, _MOST_WORDS = 512, 40


class VerseSampler:
    precision = "float32"

    def __init__(self, network: NextLineNetwork) -> None:
        self.network, self._decoder = network, Decoder(network)

    def _words(self, requests: Sequence[Request], dice: Dice) -> list[list[str]]:
        """A snippet is left short if one of its lines never ends."""
        written: list[list[str]] = [[] for _ in requests]
        rows, state = list(range(len(requests))), None
        while rows:
            # Real snippets start at any line of a verse.
            places = [requests[row].seed % CHUNK + len(written[row]) for row in rows]
            openings = openings_after(self.network, [written[row] for row in rows], places)
            drafts = replace(begin(self.network, openings, state), ids=torch.tensor(rows))
            stages = self._decoder.write(drafts, dice, "sample", _MOST_WORDS)
            ended = Drafts.joined([ended for _, ended in stages])
            for row, words in zip(ids := ended.ids.tolist(), ended.words, strict=True):
                written[row].append(" ".join(words))
            short = [len(written[row]) < len(requests[row].template) for row in ids]
            going = ended[np.flatnonzero(short).tolist()]
            rows, state = going.ids.tolist(), going.state
        return written

    def _sample(self, requests: Sequence[Request], truncation: Truncation) -> list[list[str]]:
        dice = Dice([r.seed for r in requests], [r.temperature for r in requests], truncation)
        written = self._words(requests, dice)
        snippets = [[UNKNOWN] * len(request.template) for request in requests]
        whole = [row for row, lines in enumerate(written) if len(lines) == len(snippets[row])]
        if not whole:
            return snippets
        lines = [line for row in whole for line in written[row]]
        sizes = [len(written[row]) for row in whole]
        places = [requests[row].seed % CHUNK + n for row in whole for n in range(len(written[row]))]
        runs = list(zip(accumulate(sizes, initial=0), sizes, strict=False))
        grid = script_for(self.network, lines).rows(runs, np.array(places))
        logits = iter(mark_logits(self.network, grid, None))
        for row in whole:
            snippets[row] = [
                punctuated(line.split(), dice.throw_often(next(logits), row).tolist())
                for line in written[row]
            ]
        return snippets

    @torch.inference_mode()
    def sample(self, requests: Sequence[Request], truncation: Truncation) -> list[list[str]]:
        starts = range(0, len(requests), _AT_ONCE)
        return [s for at in starts for s in self._sample(requests[at : at + _AT_ONCE], truncation)]
