"""The sampler that anyone would write first: nn.LSTM in float32, on padded batches of 256."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pack_padded_sequence

from generation.networks import FlatNetwork, HierarchicalNetwork, Network
from generation.sampling import Request
from generation.vocabulary import LINE_END
from generation.writers import LONGEST_SYLLABLE

BATCH_SIZE = 256
_MOST_STEPS = 640


def _draw(logits: Tensor, temperatures: Tensor) -> Tensor:
    return torch.multinomial((logits / temperatures[:, None]).softmax(dim=1), 1)


def _read(network: Network, units: Tensor) -> Tensor:
    if isinstance(network, FlatNetwork):
        return network.embedding(units[:, 0])
    assert isinstance(network, HierarchicalNetwork)
    lengths = (units != network.boundary).sum(dim=1).clamp(min=1).cpu()
    packed = pack_padded_sequence(network.embedding(units), lengths, True, enforce_sorted=False)
    return network.encoder(packed)[1][0].transpose(0, 1).flatten(1)


def _write(network: Network, features: Tensor, temperatures: Tensor) -> Tensor:
    if isinstance(network, FlatNetwork):
        return _draw(network.logits(features[:, 0]), temperatures)
    assert isinstance(network, HierarchicalNetwork)
    previous = torch.full((len(features), 1), network.boundary, device=features.device)
    ended, state, characters = torch.zeros_like(previous, dtype=torch.bool), None, list[Tensor]()
    while len(characters) < LONGEST_SYLLABLE and not ended.all():
        output, state = network.decoder(
            torch.cat([network.embedding(previous), features], 2), state
        )
        previous = _draw(network.output(output[:, 0]), temperatures)
        ended |= previous == network.boundary
        characters.append(previous.masked_fill(ended, network.boundary))
    return torch.cat(characters, dim=1)


def _batch(network: Network, requests: Sequence[Request]) -> list[list[str]]:
    device, symbols = network.device, [*network.vocabulary.symbols, ""]
    counts = torch.tensor([len(request.template) for request in requests], device=device)
    templates = [[*r.template, *[r.template[-1]] * (5 - len(r.template))] for r in requests]
    ids = torch.tensor(
        [[(network.vocabulary.rhyme_id(c.rhyme), c.bucket) for c in lines] for lines in templates],
        device=device,
    )
    temperatures = torch.tensor([request.temperature for request in requests], device=device)
    line_end, rows = symbols.index(LINE_END), torch.arange(len(requests), device=device)
    unit, line = torch.full_like(counts, line_end)[:, None], torch.zeros_like(counts)
    states, written = [None] * len(network.layers), list[Tensor]()
    while len(written) < _MOST_STEPS and (line < counts).any():
        now = ids[rows, line.clamp(max=4)]
        guide = [table(now[:, n]) for n, table in enumerate(network.conditions)]
        features = torch.cat([_read(network, unit), *guide], dim=1)[:, None]
        for depth, layer in enumerate(network.layers):
            features, states[depth] = layer(features, states[depth])
        written.append(unit := _write(network, features, temperatures))
        line += unit[:, 0] == line_end
    texts = ("".join(map(symbols.__getitem__, row)) for row in torch.cat(written, dim=1).tolist())
    return [text.split(LINE_END)[:n] for text, n in zip(texts, counts.tolist(), strict=True)]


@torch.no_grad()
def sample_plainly(network: Network, requests: Sequence[Request]) -> list[list[str]]:
    starts = range(0, len(requests), BATCH_SIZE)
    return [lines for at in starts for lines in _batch(network, requests[at : at + BATCH_SIZE])]
