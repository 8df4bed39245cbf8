"""The one sampler: draws whole snippets from any of the networks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from generation.arithmetic import best_precision, has_byte_products
from generation.assembly import Assembly, Chooser
from generation.checkpoints import load_network
from generation.conditions import Condition
from generation.config import Truncation
from generation.decoding import pick, scramble, uniforms
from generation.errors import GenerationError
from generation.networks import Network, best_device
from generation.text import LONGEST_LINE, UNKNOWN
from generation.vocabulary import LINE_END
from generation.writers import LONGEST_SYLLABLE, Choose, build_writer

_UNIT_END, _SNIPPET_END = "\x1f", "\x1e"  # white space, so no normalised line holds them
# A syllable that is empty, never ended, or ran into a line end.
_BAD_UNIT = re.compile(rf"^{_UNIT_END}|{_UNIT_END * 2}|[^{_UNIT_END}]{{{LONGEST_SYLLABLE}}}")
_MOST_AT_ONCE = 2**16  # snippets, which bounds the memory for their logs


@dataclass(frozen=True)
class Request:
    seed: int
    temperature: float
    template: Sequence[Condition]  # an unconditioned network takes only the number of lines from it


class Sampler:
    """A snippet depends on its request and the precision, and not on the other requests."""

    def __init__(self, network: Network, precision: str | None = None) -> None:
        self.network, self.precision = network, precision or best_precision(network.device)
        self.writer = build_writer(network, self.precision)
        self._texts = np.array([*network.vocabulary.symbols, _UNIT_END, _SNIPPET_END], dtype=object)

    def _chooser(self, requests: Sequence[Request], truncation: Truncation) -> Chooser:
        device, width = self.writer.device, self.writer.width
        # One more of each, for idle rows.
        streams = scramble(torch.tensor([*(r.seed for r in requests), 0], device=device))
        temperatures = torch.tensor([*(r.temperature for r in requests), 1.0], device=device)
        places = torch.arange(1, width + 1, device=device)

        def chooser(snippets: Tensor, steps: Tensor) -> Choose:
            uniform = uniforms(streams[snippets, None], steps[:, None] * width + places)
            heat = temperatures[snippets]
            return lambda logits, rows, place: pick(
                logits, heat[rows], uniform[rows, place], truncation
            )

        return chooser

    def _texts_of(self, snippets: Tensor, units: Tensor) -> list[str]:
        """Each snippet's symbols as one string, with a mark after each spelled-out syllable."""
        filler = self.writer.filler
        last = torch.cat([snippets[1:] != snippets[:-1], snippets.new_ones(1, dtype=torch.bool)])
        marks = units.new_tensor([filler, filler + 1]).expand(len(units), 2)
        spelled = torch.full_like(last, self.writer.width > 1)
        keep = torch.cat([units != filler, spelled[:, None], last[:, None]], dim=1)
        symbols = torch.cat([units, marks], dim=1)[keep].cpu().numpy()
        return "".join(self._texts[symbols].tolist()).split(_SNIPPET_END)[:-1]

    def _lines_of(self, text: str, count: int) -> list[str]:
        """A line that went wrong is marked, so that its snippet is rejected as malformed."""
        ending = LINE_END + _UNIT_END * (self.writer.width > 1)
        lines = text.split(ending)[:count]
        for n, line in enumerate(lines):
            broken = LINE_END in line
            if self.writer.width > 1:
                *units, rest = line.split(_UNIT_END)
                broken = broken or bool(rest or _BAD_UNIT.search(line))
                line = "".join(units[:: -1 if self.network.config.backward else 1])
            lines[n] = line.replace(LINE_END, "") + UNKNOWN * (broken or len(line) > LONGEST_LINE)
        return lines + [UNKNOWN] * (count - len(lines))

    def sample(
        self, requests: Sequence[Request], truncation: Truncation | None = None
    ) -> list[list[str]]:
        """The raw lines for each request. State runs on from line to line, as in training."""
        written: list[list[str]] = []
        for start in range(0, len(requests), _MOST_AT_ONCE):
            some = requests[start : start + _MOST_AT_ONCE]
            templates = [request.template for request in some]
            chooser = self._chooser(some, truncation or Truncation())
            texts = self._texts_of(*Assembly(self.writer, templates, chooser).run())
            written += map(self._lines_of, texts, map(len, templates))
        return written


def load_sampler(checkpoint: Path, precision: str | None = None) -> Sampler:
    """On the GPU if there is one, unless the precision is one that only CPUs have."""
    if precision == "int8" and not has_byte_products():
        raise GenerationError("int8 needs a processor with AVX2. Choose float32.")
    device = torch.device("cpu") if precision == "int8" else best_device()
    return Sampler(load_network(checkpoint).to(device), precision)
