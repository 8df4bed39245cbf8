"""The sampler's loop: a fixed number of rows, each starting a new snippet as soon as it is free."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count

import torch
from torch import Tensor

from generation.conditions import Condition
from generation.text import LONGEST_LINE
from generation.vocabulary import LINE_END, is_spoken
from generation.writers import Choose, Writer

# Says how to choose at one step: (each row's snippet [rows], its units so far [rows]) -> Choose.
Chooser = Callable[[Tensor, Tensor], Choose]

_ROWS = {"cpu": 384, "cuda": 8192}  # enough to fill the processor, and to stay in a CPU's cache
_STEPS_BETWEEN_CHECKS = 8  # on a GPU, where a check waits for all the work in hand


class Assembly:
    """Writes one snippet for each template. All bookkeeping is in tensors, on the writer's device.

    A row with nothing left to do has the snippet number after the last.
    """

    def __init__(
        self, writer: Writer, templates: Sequence[Sequence[Condition]], chooser: Chooser
    ) -> None:
        self._writer, self._chooser, self._total = writer, chooser, len(templates)
        device, vocabulary = writer.device, writer.network.vocabulary
        ids: dict[Condition, int] = defaultdict(count().__next__)
        longest = max(map(len, templates)) + 1
        plans = [[ids[c] for c in lines] + [-1] * (longest - len(lines)) for lines in templates]
        self._plans = torch.tensor([*plans, [0] + [-1] * (longest - 1)], device=device)
        self._records = writer.network.cues.records(list(ids)).to(device)

        symbols = [*vocabulary.symbols, ""]
        self._sizes = torch.tensor(list(map(len, symbols)), device=device)
        self._spoken = torch.tensor(list(map(is_spoken, symbols)), device=device)
        self._line_end = vocabulary.symbol_ids[LINE_END]
        padding = [writer.filler] * (writer.width - 1)
        self._new_line = torch.tensor([self._line_end, *padding], device=device)

        rows = min(self._total, _ROWS[device.type])
        self._started = torch.tensor(rows, device=device)
        # For each row: its snippet; its units, lines, and this line's syllables and characters so
        # far; its last unit; and the network's state.
        self._rows = [
            torch.arange(rows, device=device),
            *(torch.zeros(rows, dtype=torch.long, device=device) for _ in range(4)),
            self._new_line.repeat(rows, 1),
            *writer.blank_state(rows),
        ]

    def _advance(self) -> tuple[list[Tensor], Tensor]:
        """The rows after one more unit, and a log of it: each row's snippet, then its symbols."""
        snippet, step, line, written, size, previous, *state = self._rows
        cues = self._writer.network.cues.at(self._records[self._plans[snippet, line]], written)
        unit, state = self._writer.write(previous, cues, state, self._chooser(snippet, step))
        unit = unit.where(size[:, None] <= LONGEST_LINE, self._new_line)
        log = torch.cat([snippet[:, None], unit], dim=1).int()

        ended = (unit == self._line_end).any(dim=1)
        line = line + ended
        written = (written + self._spoken[unit].any(dim=1)) * ~ended
        size = (size + self._sizes[unit].sum(dim=1).clamp(min=1)) * ~ended
        free = self._plans[snippet, line] < 0
        queued = self._started + free.cumsum(dim=0) - 1
        self._started += free.sum()
        return [
            queued.clamp(max=self._total).where(free, snippet),
            (step + 1) * ~free,
            line * ~free,
            written,
            size,
            self._new_line.where(free[:, None], unit),
            *(tensor.masked_fill_(free[:, None], 0) for tensor in state),
        ], log

    def _run_shrinking(self) -> Iterator[Tensor]:
        while len(self._rows[0]):
            self._rows, log = self._advance()
            yield log
            if not (busy := self._rows[0] < self._total).all():
                self._rows = [tensor[busy] for tensor in self._rows]

    def _run_as_graph(self) -> Iterator[Tensor]:
        """One step is hundreds of small kernels, which a CUDA graph launches as one."""
        self._rows, log = self._advance()  # libraries set themselves up, which a graph cannot hold
        yield log
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            after, log = self._advance()
            for old, new in zip(self._rows, after, strict=True):
                old.copy_(new)
        while (self._rows[0] < self._total).any():
            for _ in range(_STEPS_BETWEEN_CHECKS):
                graph.replay()
                yield log.clone()

    @torch.no_grad()
    def run(self) -> tuple[Tensor, Tensor]:
        """Every unit's snippet [units] and symbols [units, width], by snippet and then by time."""
        on_gpu = self._writer.device.type == "cuda"
        log = torch.cat(list(self._run_as_graph() if on_gpu else self._run_shrinking()))
        log = log[log[:, 0] < self._total]
        log = log[log[:, 0].argsort(stable=True)]
        return log[:, 0], log[:, 1:]
