"""The phoneme model as a generator: whole snippets, sampled and never ranked."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from generation.config import Truncation
from generation.next_line.contexts import openings_after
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

    def _write_lines(self, drafts: Drafts, dice: Dice, written: Sequence[list[str]]) -> Drafts:
        """Add a line to each draft's snippet. Returns the drafts whose lines did end."""
        marks: dict[int, list[int]] = {row: [] for row in drafts.ids.tolist()}
        endings = []
        for grown, ended in self._decoder.write(drafts, dice, "sample", _MOST_WORDS):
            for side, some in enumerate((grown, ended)):
                if len(some) and len(some.words[0]) + side > 1:  # none before a first word
                    chosen = dice.throw(self.network.mark_logits(some.outputs)[:, side], some.ids)
                    for row, mark in zip(some.ids.tolist(), chosen.tolist(), strict=True):
                        marks[row].append(mark)
            for row, words in zip(ended.ids.tolist(), ended.words, strict=True):
                written[row].append(punctuated(words, marks[row]))
            endings.append(ended)
        return Drafts.joined(endings)

    def _sample(self, requests: Sequence[Request], truncation: Truncation) -> list[list[str]]:
        dice = Dice([r.seed for r in requests], [r.temperature for r in requests], truncation)
        written: list[list[str]] = [[] for _ in requests]
        sizes = [len(request.template) for request in requests]
        rows, state = list(range(len(requests))), None
        while rows:
            # Real snippets start at any line of a verse.
            places = [requests[row].seed % CHUNK + len(written[row]) for row in rows]
            openings = openings_after(self.network, [written[row] for row in rows], places)
            drafts = replace(begin(self.network, openings, state), ids=torch.tensor(rows))
            ended = self._write_lines(drafts, dice, written)
            going = ended[
                [n for n, r in enumerate(ended.ids.tolist()) if len(written[r]) < sizes[r]]
            ]
            rows, state = going.ids.tolist(), going.state
        # A line that never ended gets its snippet rejected as malformed.
        return [
            lines + [UNKNOWN] * (n - len(lines)) for lines, n in zip(written, sizes, strict=True)
        ]

    @torch.inference_mode()
    def sample(self, requests: Sequence[Request], truncation: Truncation) -> list[list[str]]:
        starts = range(0, len(requests), _AT_ONCE)
        return [s for at in starts for s in self._sample(requests[at : at + _AT_ONCE], truncation)]
