"""The paper's three networks, as they are trained and scored. `writers` runs them to sample."""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, embedding_bag, linear, pad

from generation.batches import Batch, Ids, on_device
from generation.config import Config
from generation.cues import Cues
from generation.encoding import EncodedLines
from generation.vocabulary import Vocabulary


class Network(nn.Module, ABC):
    """An LSTM over units, with the line's conditions joined to every input."""

    def __init__(self, config: Config, vocabulary: Vocabulary, unit_size: int, layers: int) -> None:
        super().__init__()
        self.config, self.vocabulary, self.cues = config, vocabulary, Cues(config, vocabulary)
        tables = [nn.Embedding(rows, config.condition_size) for rows in self.cues.table_sizes]
        if config.spelled_rhyme:
            nn.init.normal_(tables[0].weight, std=0.3)  # many rows are summed
        self.conditions = nn.ModuleList(tables)
        self.guide_size = len(tables) * config.condition_size
        inputs = [unit_size + self.guide_size] + [config.hidden_size] * (layers - 1)
        self.layers = nn.ModuleList(
            nn.LSTM(size, config.hidden_size, batch_first=True) for size in inputs
        )

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def embed(self, units: Ids, lines: EncodedLines) -> Tensor:
        """[n] -> [n, unit_size]"""

    @abstractmethod
    def surprisal(self, features: Tensor, guide: list[Tensor], batch: Batch) -> Tensor:
        """The nats that each target costs: [steps, hidden] -> [steps]"""

    def _guide(self, batch: Batch) -> list[Tensor]:
        """The rhyme and length embeddings of each step, if this network has them."""
        if not self.config.conditioned:
            return []
        used, repeats = np.unique(batch.conditions, return_inverse=True)
        records = on_device(batch.lines.records[used], self.device)[on_device(repeats, self.device)]
        ids = self.cues.at(records, on_device(batch.written, self.device))
        rhymes, lengths = self.conditions.parameters()
        return [
            embedding_bag(ids[:, :-1].contiguous(), rhymes, mode="sum"),
            lengths.index_select(0, ids[:, -1]),
        ]

    def _recur(self, inputs: Tensor) -> Tensor:
        """[rows, time, input] -> [rows, time, hidden]"""
        for layer in self.layers:
            inputs, _ = layer(inputs)
            if self.training and self.config.dropout:
                # Variational dropout: a row keeps one mask for all its steps.
                inputs = inputs * dropout(torch.ones_like(inputs[:, :1]), self.config.dropout)
        return inputs

    def forward(self, batch: Batch) -> Tensor:
        """The nats that each row costs: [rows]"""
        (rows, longest), places = batch.shape, on_device(batch.places, self.device)
        embedded = dropout(
            self.embed(batch.inputs, batch.lines), self.config.dropout, self.training
        )
        guide = self._guide(batch)
        steps = torch.cat([embedded.float(), *guide], dim=-1)
        grid = steps.new_zeros(rows * longest, steps.shape[1]).index_copy(0, places, steps)
        features = self._recur(grid.unflatten(0, batch.shape)).flatten(0, 1)
        nats = self.surprisal(features.index_select(0, places), guide, batch)
        return nats.new_zeros(rows).index_add(0, places // longest, nats)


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

    def logits(self, features: Tensor) -> Tensor:
        output = self.output(features)
        return linear(output, self.embedding.weight, self.bias) if self.config.tied else output

    def embed(self, units: Ids, lines: EncodedLines) -> Tensor:
        return self.embedding(on_device(units, self.device))

    def surprisal(self, features: Tensor, guide: list[Tensor], batch: Batch) -> Tensor:
        targets = on_device(batch.targets, self.device)
        return cross_entropy(self.logits(features), targets, reduction="none")


class HierarchicalNetwork(Network):
    """Reads each syllable from its characters, and spells out the next one (equations 3 and 4)."""

    def __init__(self, config: Config, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary, 2 * config.encoder_size, layers=1)
        self.boundary = len(vocabulary.symbols)  # starts and ends a syllable in the decoder
        size = config.embedding_size
        context_size = config.hidden_size + self.guide_size * config.guided_decoder
        self.embedding = nn.Embedding(self.boundary + 1, size)
        self.encoder = nn.LSTM(size, config.encoder_size, batch_first=True, bidirectional=True)
        self.decoder = nn.LSTM(size + context_size, config.decoder_size, batch_first=True)
        self.output = nn.Linear(config.decoder_size, self.boundary + 1)

    def _by_length(self, units: Ids, lines: EncodedLines) -> tuple[Ids, list[Tensor]]:
        """The order that sorts units by length, and their characters: a [n, length] for each.

        Unpadded groups are exact in both directions, and far quicker on a CPU than packed ones.
        """
        order = lines.sizes[units].argsort(kind="stable")
        lengths, counts = np.unique(lines.sizes[units], return_counts=True)
        groups = on_device(lines.spellings[units[order]], self.device).split(counts.tolist())
        return order, [group[:, :n] for group, n in zip(groups, lengths.tolist(), strict=True)]

    def _encode(self, characters: Tensor) -> Tensor:
        _, (final, _) = self.encoder(self.embedding(characters))  # [2, n, encoder]
        return final.transpose(0, 1).flatten(1)

    def embed(self, units: Ids, lines: EncodedLines) -> Tensor:
        distinct, repeats = np.unique(units, return_inverse=True)
        order, groups = self._by_length(distinct, lines)
        encoded = torch.cat(list(map(self._encode, groups))).float()
        return encoded.index_select(0, on_device(order.argsort()[repeats], self.device))

    def _spell(self, context: Tensor, characters: Tensor) -> Tensor:
        """The nats of spelling each unit and ending it: [n, context], [n, length] -> [n]"""
        previous = self.embedding(pad(characters, (1, 0), value=self.boundary)).to(context.dtype)
        targets = pad(characters, (0, 1), value=self.boundary)
        context = context[:, None].expand(-1, previous.shape[1], -1)
        output, _ = self.decoder(torch.cat([previous, context], dim=-1))
        nats = cross_entropy(self.output(output).flatten(0, 1), targets.flatten(), reduction="none")
        return nats.view_as(targets).sum(dim=1)

    def surprisal(self, features: Tensor, guide: list[Tensor], batch: Batch) -> Tensor:
        if self.config.guided_decoder:
            features = torch.cat([features, *(part.to(features.dtype) for part in guide)], dim=-1)
        order, groups = self._by_length(batch.targets, batch.lines)
        contexts = features.index_select(0, on_device(order, self.device))
        nats = torch.cat(list(map(self._spell, contexts.split([len(g) for g in groups]), groups)))
        return nats.index_select(0, on_device(order.argsort(), self.device))


def build_network(config: Config, vocabulary: Vocabulary) -> Network:
    kind = HierarchicalNetwork if config.scale == "hierarchical" else FlatNetwork
    return kind(config, vocabulary)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
