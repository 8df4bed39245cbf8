"""The paper's three networks. They differ only in how a unit is read, scored and drawn."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, linear, pad

from generation.batches import Batch
from generation.conditions import LENGTH_BUCKETS
from generation.config import Config
from generation.text import UNKNOWN
from generation.vocabulary import Vocabulary

State = list[tuple[Tensor, Tensor]]  # (hidden, cell) for each layer, each [1, rows, hidden]
# Picks a symbol for some rows: (logits [n, symbols], their row numbers [n]) -> symbol ids [n].
Choose = Callable[[Tensor, Tensor], Tensor]

_LONGEST_SYLLABLE = 16


class Network(nn.Module, ABC):
    """An LSTM over units, with the line's conditions joined to every input."""

    def __init__(self, config: Config, vocabulary: Vocabulary, unit_size: int, layers: int) -> None:
        super().__init__()
        self.config, self.vocabulary = config, vocabulary
        counts = (len(vocabulary.rhymes) + 1, len(LENGTH_BUCKETS)) if config.conditioned else ()
        self.conditions = nn.ModuleList(nn.Embedding(n, config.condition_size) for n in counts)
        inputs = [unit_size + len(counts) * config.condition_size]
        inputs += [config.hidden_size] * (layers - 1)
        self.layers = nn.ModuleList(
            nn.LSTM(size, config.hidden_size, batch_first=True) for size in inputs
        )

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def embed(self, units: Sequence[str]) -> Tensor:
        """[n] -> [n, unit_size]"""

    @abstractmethod
    def surprisal(self, features: Tensor, units: Sequence[str]) -> Tensor:
        """The nats that each next unit costs: [n, hidden], [n] -> [n]"""

    @abstractmethod
    def draw(self, features: Tensor, choose: Choose) -> list[str]:
        """Pick each row's next unit: [rows, hidden] -> [rows]"""

    def read(self, units: Sequence[str], conditions: Tensor) -> Tensor:
        """[n], [n, 2] -> [n, input]"""
        embedded = dropout(self.embed(units), self.config.dropout, self.training).float()
        tables = enumerate(self.conditions)
        return torch.cat([embedded, *(table(conditions[:, i]) for i, table in tables)], dim=-1)

    def recur(self, inputs: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """[rows, time, input] -> [rows, time, hidden], and the state after the last step."""
        after: State = []
        for depth, layer in enumerate(self.layers):
            inputs, layer_state = layer(inputs, state[depth] if state else None)
            after.append(layer_state)
            if self.training and self.config.dropout:
                # Variational dropout: a row keeps one mask for all its steps.
                inputs = inputs * dropout(torch.ones_like(inputs[:, :1]), self.config.dropout)
        return inputs, after

    def forward(self, batch: Batch) -> Tensor:
        """The nats that each row costs: [rows]"""
        steps = self.read(batch.inputs, batch.conditions)
        places = batch.mask.flatten().nonzero()[:, 0]
        grid = steps.new_zeros(batch.mask.numel(), steps.shape[1]).index_copy(0, places, steps)
        features, _ = self.recur(grid.unflatten(0, batch.mask.shape))
        nats = self.surprisal(features.flatten(0, 1).index_select(0, places), batch.targets)
        return nats.new_zeros(len(batch.mask)).index_add(0, places // batch.mask.shape[1], nats)


class FlatNetwork(Network):
    """The character and syllable models: two layers, and one softmax over the units."""

    def __init__(self, config: Config, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary, config.embedding_size, layers=2)
        count = len(vocabulary.symbols)
        self.embedding = nn.Embedding(count, config.embedding_size)
        self.output = nn.Linear(config.hidden_size, config.embedding_size if config.tied else count)
        if config.tied:
            self.bias = nn.Parameter(torch.zeros(count))
            nn.init.normal_(self.embedding.weight, std=0.2)

    def _ids(self, units: Sequence[str]) -> Tensor:
        ids = self.vocabulary.symbol_ids
        return torch.tensor([ids[unit] for unit in units], device=self.device)

    def _logits(self, features: Tensor) -> Tensor:
        output = self.output(features)
        return linear(output, self.embedding.weight, self.bias) if self.config.tied else output

    def embed(self, units: Sequence[str]) -> Tensor:
        return self.embedding(self._ids(units))

    def surprisal(self, features: Tensor, units: Sequence[str]) -> Tensor:
        return cross_entropy(self._logits(features), self._ids(units), reduction="none")

    def draw(self, features: Tensor, choose: Choose) -> list[str]:
        chosen = choose(self._logits(features), torch.arange(len(features)))
        return [self.vocabulary.symbols[symbol] for symbol in chosen.tolist()]


class HierarchicalNetwork(Network):
    """Reads each syllable from its characters, and spells out the next one (equations 3 and 4)."""

    def __init__(self, config: Config, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary, 2 * config.encoder_size, layers=1)
        self.boundary = len(vocabulary.symbols)  # starts and ends a syllable in the decoder
        size = config.embedding_size
        self.embedding = nn.Embedding(self.boundary + 1, size)
        self.encoder = nn.LSTM(size, config.encoder_size, batch_first=True, bidirectional=True)
        self.decoder = nn.LSTM(size + config.hidden_size, config.decoder_size, batch_first=True)
        self.output = nn.Linear(config.decoder_size, self.boundary + 1)

    def _per_length(
        self, units: Sequence[str], compute: Callable[[Tensor, Tensor], Tensor]
    ) -> Tensor:
        """Apply `compute(positions [n], characters [n, length])` to units of each length in turn.

        Unpadded groups are exact in both directions, and far quicker on a CPU than packed ones.
        """
        groups: dict[int, list[int]] = defaultdict(list)
        for position, unit in enumerate(units):
            groups[len(unit)].append(position)
        ids = self.vocabulary.symbol_ids

        def results() -> Iterator[Tensor]:
            for group in groups.values():
                spellings = [[ids[character] for character in units[i]] for i in group]
                yield compute(*(torch.tensor(x, device=self.device) for x in (group, spellings)))

        order = torch.tensor([i for group in groups.values() for i in group], device=self.device)
        return torch.cat(list(results())).index_select(0, order.argsort())

    def embed(self, units: Sequence[str]) -> Tensor:
        def encode(_: Tensor, characters: Tensor) -> Tensor:
            _, (final, _) = self.encoder(self.embedding(characters))  # [2, n, encoder]
            return torch.cat(list(final), dim=-1)

        distinct = {unit: index for index, unit in enumerate(dict.fromkeys(units))}
        repeats = torch.tensor([distinct[unit] for unit in units], device=self.device)
        return self._per_length(list(distinct), encode).index_select(0, repeats)

    def _decode(
        self, previous: Tensor, features: Tensor, state: tuple[Tensor, Tensor] | None = None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """[n, time], [n, hidden] -> logits [n, time, symbols + 1], and the decoder's state."""
        context = features[:, None].expand(-1, previous.shape[1], -1)
        embedded = self.embedding(previous).to(context.dtype)
        output, after = self.decoder(torch.cat([embedded, context], dim=-1), state)
        return self.output(output), after

    def surprisal(self, features: Tensor, units: Sequence[str]) -> Tensor:
        def spell(positions: Tensor, characters: Tensor) -> Tensor:
            previous = pad(characters, (1, 0), value=self.boundary)
            targets = pad(characters, (0, 1), value=self.boundary)
            logits, _ = self._decode(previous, features.index_select(0, positions))
            nats = cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="none")
            return nats.view_as(targets).sum(dim=1)

        return self._per_length(units, spell)

    def draw(self, features: Tensor, choose: Choose) -> list[str]:
        units = [""] * len(features)
        rows = torch.arange(len(features))
        previous = torch.full((len(features),), self.boundary, device=self.device)
        state = None
        for _ in range(_LONGEST_SYLLABLE):
            logits, (hidden, cell) = self._decode(previous[:, None], features[rows], state)
            chosen = choose(logits[:, 0], rows)
            going = chosen != self.boundary
            rows, previous = rows[going.cpu()], chosen[going]
            state = hidden[:, going], cell[:, going]
            for row, symbol in zip(rows.tolist(), previous.tolist(), strict=True):
                units[row] += self.vocabulary.symbols[symbol]
            if not len(rows):
                break
        # An empty or endless syllable is marked, so that its snippet is rejected as malformed.
        return [unit if 0 < len(unit) < _LONGEST_SYLLABLE else UNKNOWN for unit in units]


def build_network(config: Config, vocabulary: Vocabulary) -> Network:
    kind = HierarchicalNetwork if config.scale == "hierarchical" else FlatNetwork
    return kind(config, vocabulary)
