"""The loss of the sampler itself, found by steering it through given snippets."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from generation.assembly import Assembly
from generation.conditions import Condition, condition_of
from generation.sampling import Sampler
from generation.vocabulary import LINE_END
from generation.writers import Choose

_NOTHING = -1


def _script(sampler: Sampler, lines: Sequence[str]) -> list[list[int]]:
    """The symbols that the sampler must choose at each step."""
    vocabulary, writer = sampler.network.vocabulary, sampler.writer
    order = -1 if sampler.network.config.backward else 1
    units = [unit for line in lines for unit in (*vocabulary.units(line)[::order], LINE_END)]
    if writer.width == 1:
        return [[vocabulary.symbol_ids[unit]] for unit in units]
    spelled = ([*map(vocabulary.symbol_ids.__getitem__, unit), writer.filler] for unit in units)
    return [(ids + [_NOTHING] * writer.width)[: writer.width] for ids in spelled]


def sampler_nats(
    sampler: Sampler,
    snippets: Sequence[Sequence[str]],
    condition: Callable[[str], Condition] = condition_of,
) -> float:
    device = sampler.writer.device
    scripts = [torch.tensor(_script(sampler, lines)) for lines in snippets]
    idle = torch.full_like(scripts[0][:1], _NOTHING)
    symbols = torch.nn.utils.rnn.pad_sequence([*scripts, idle], True, _NOTHING).to(device)
    nats = torch.zeros((), dtype=torch.float64, device=device)

    def chooser(snippet: Tensor, step: Tensor) -> Choose:
        def choose(logits: Tensor, rows: Tensor | slice, place: int) -> Tensor:
            wanted = symbols[snippet[rows], step[rows].clamp(max=symbols.shape[1] - 1), place]
            costs = torch.nn.functional.cross_entropy(
                logits.float(), wanted, ignore_index=_NOTHING, reduction="none"
            )
            nats.add_(costs.sum())
            return wanted.clamp(min=0)

        return choose

    Assembly(sampler.writer, [list(map(condition, lines)) for lines in snippets], chooser).run()
    return float(nats)
