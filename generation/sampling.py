"""The one sampler: draws whole snippets from any of the six networks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import torch
from torch import Tensor

from generation.batches import encode_condition
from generation.conditions import Condition
from generation.networks import Network, State
from generation.text import UNKNOWN
from generation.vocabulary import LINE_END

LONGEST_LINE = 160  # characters


@dataclass(frozen=True)
class Request:
    seed: int
    temperature: float
    template: Sequence[Condition]  # an unconditioned network takes only the number of lines from it


def pick(logits: Tensor, temperatures: Tensor, uniforms: Tensor) -> Tensor:
    """Draw from softmax(logits / T) by inverting its CDF: [n, symbols], [n], [n] -> [n]"""
    cumulative = torch.softmax(logits.double() / temperatures[:, None], dim=-1).cumsum(dim=-1)
    thresholds = uniforms[:, None] * cumulative[:, -1:]
    return torch.searchsorted(cumulative, thresholds, right=True)[:, 0]


class _Draft:
    """One snippet being written, on a random stream of its own so that batching cannot alter it."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.rng = Random(request.seed)
        self.lines: list[str] = []
        self.line = ""
        self.last_unit = LINE_END

    @property
    def done(self) -> bool:
        return len(self.lines) == len(self.request.template)

    @property
    def condition(self) -> Condition:
        return self.request.template[len(self.lines)]

    def add(self, unit: str) -> None:
        if unit != LINE_END and (LINE_END in unit or len(self.line) > LONGEST_LINE):
            self.line, unit = self.line + UNKNOWN, LINE_END  # marked, to be rejected as malformed
        if unit == LINE_END:
            self.lines.append(self.line)
            self.line = ""
        else:
            self.line += unit
        self.last_unit = unit


def _choose(drafts: Sequence[_Draft], logits: Tensor, rows: Tensor) -> Tensor:
    choosing = [drafts[row] for row in rows.tolist()]
    numbers = [(draft.request.temperature, draft.rng.random()) for draft in choosing]
    return pick(logits, *torch.tensor(numbers, dtype=torch.float64, device=logits.device).T)


@torch.no_grad()
def sample(network: Network, requests: Sequence[Request]) -> list[list[str]]:
    """The raw lines for each request. State runs on from line to line, as it does in training."""
    network.eval()
    drafts = active = [_Draft(request) for request in requests]
    state: State | None = None
    while active:
        conditions = [encode_condition(draft.condition, network.vocabulary) for draft in active]
        inputs = network.read(
            [draft.last_unit for draft in active], torch.tensor(conditions, device=network.device)
        )
        features, state = network.recur(inputs[:, None], state)
        units = network.draw(features[:, 0], partial(_choose, active))
        for draft, unit in zip(active, units, strict=True):
            draft.add(unit)
        going = [row for row, draft in enumerate(active) if not draft.done]
        if len(going) < len(active):
            active = [active[row] for row in going]
            state = [(hidden[:, going], cell[:, going]) for hidden, cell in state]
    return [draft.lines for draft in drafts]
