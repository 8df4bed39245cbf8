"""The phoneme network, and the baselines that it is measured against."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, embedding, embedding_bag, linear, one_hot

from generation.batches import Ids, on_device
from generation.checkpoints import read_weights
from generation.config import LEAKY, PHONEMES_ONLY, WORD_LSTM, Config
from generation.next_line.lexicon import (
    FIRST_WORD,
    LINE_END,
    NO_WORD,
    PADDING,
    SYMBOLS,
    UNKNOWN_WORD,
    WORD_END,
    Lexicon,
)
from generation.next_line.steps import CHUNK, MARKS, MOST_LINES, WIDTH, Column

State = list[Tensor]  # each layer's output and cell, each [rows, hidden]

# One-hot positions. With the two flags they make the paper's 38 numbers.
_POSITIONS = {
    Column.LINE: MOST_LINES,
    Column.CHUNK: CHUNK,
    Column.WORD_NUMBER: 14,
    Column.PHONEME_NUMBER: 10,
}
_ENDINGS_SIZE, _SLOTS = 64, WIDTH - Column.ENDINGS


class Costs(NamedTuple):
    """Nats at each step: [rows, time]"""

    symbols: Tensor  # the paper's loss
    spellings: Tensor  # the choice among homophones
    marks: Tensor


def _set_to_log_shares(bias: Tensor, targets: Ids) -> None:
    counts = np.bincount(targets, minlength=len(bias)) + 0.1
    bias.detach().copy_(torch.from_numpy(np.log(counts / counts.sum())))


class NextLineNetwork(nn.Module, ABC):
    reads_phonemes: bool

    def __init__(self, config: Config, vocabulary: Lexicon, input_size: int) -> None:
        super().__init__()
        self.config, self.vocabulary = config, vocabulary
        hidden = config.hidden_size
        self.words = nn.Embedding(vocabulary.size, config.embedding_size)
        nn.init.normal_(self.words.weight, std=0.2)
        self.layers = nn.ModuleList(
            nn.LSTM(size, hidden, batch_first=True) for size in (input_size, hidden)
        )
        # Words are scored with their input embeddings.
        self.to_words = nn.Linear(hidden, config.embedding_size)
        self.word_bias = nn.Parameter(torch.zeros(vocabulary.size))
        self.marks = nn.Linear(hidden, 2 * len(MARKS))

    @property
    def device(self) -> torch.device:
        return self.word_bias.device

    @abstractmethod
    def inputs(self, steps: Tensor) -> Tensor:
        """[..., WIDTH] -> [..., input_size]"""

    @abstractmethod
    def _word_costs(self, outputs: Tensor, steps: Tensor, grid: Ids) -> tuple[Tensor, Tensor]:
        """The first two of `Costs`, for flattened steps."""

    @abstractmethod
    def start_from_frequencies(self, steps: Ids) -> None:
        """Set the output's bias to them. Otherwise the LSTM saturates to stand in for it."""

    def _embed_words(self, words: Tensor) -> Tensor:
        if self.training:  # so that it copes with a writer's words that it has never seen
            forgotten = torch.rand(words.shape, device=words.device) < self.config.dropout / 2
            words = words.masked_fill(forgotten & (words >= FIRST_WORD), UNKNOWN_WORD)
        return dropout(self.words(words), self.config.dropout, self.training)

    def read(self, steps: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """[rows, time, WIDTH] -> [rows, time, hidden], and the state after the last column."""
        values, after = self.inputs(steps), []
        for n, layer in enumerate(self.layers):
            before = state and tuple(part[None].contiguous() for part in state[2 * n : 2 * n + 2])
            values, (output, cell) = layer(values, before)
            after += [output[0], cell[0]]
            if self.training and self.config.dropout:
                values = values * dropout(torch.ones_like(values[:, :1]), self.config.dropout)
        return values, after

    def mark_logits(self, outputs: Tensor) -> Tensor:
        """At a <w>: the mark before its word, and the one after it if the line ends there."""
        return self.marks(outputs).unflatten(-1, (2, len(MARKS)))

    def _mark_costs(self, outputs: Tensor, steps: Tensor) -> Tensor:
        marks = steps[:, Column.MARK_BEFORE : Column.MARK_AFTER + 1]
        nats = cross_entropy(self.mark_logits(outputs).transpose(1, 2), marks, reduction="none")
        before = nats[:, 0] * (steps[:, Column.WORD_NUMBER] > 1)
        after = nats[:, 1] * (steps[:, Column.NEXT_SYMBOL] == LINE_END)
        return (before + after) * (steps[:, Column.SYMBOL] == WORD_END)

    def costs(self, grid: Ids, state: State | None = None) -> Costs:
        steps = on_device(grid, self.device)
        outputs, steps = self.read(steps, state)[0].flatten(0, 1), steps.flatten(0, 1)
        parts = (*self._word_costs(outputs, steps, grid), self._mark_costs(outputs, steps))
        return Costs(*(part.view(grid.shape[:2]) for part in parts))

    def forward(self, grid: Ids) -> Tensor:
        """The nats that each row costs: [rows]"""
        return torch.stack(self.costs(grid)).sum(dim=(0, 2))


class PhonemeNetwork(NextLineNetwork):
    """Two of the paper's features give the answer away, so each has a causal form here.

    The word is the last finished one. A word is flagged as last at the line end that follows it,
    and its rhyme stays in view for the next two lines.
    """

    reads_phonemes = True
    homophones: Tensor

    def __init__(self, config: Config, vocabulary: Lexicon) -> None:
        self._bare, self._leaky = config.scale == PHONEMES_ONLY, config.scale == LEAKY
        self._hears_endings = not (self._bare or self._leaky)
        features = config.embedding_size + sum(_POSITIONS.values()) + 2
        features += (_ENDINGS_SIZE + _SLOTS) * self._hears_endings
        super().__init__(config, vocabulary, config.condition_size + features * (not self._bare))
        self.phonemes = nn.Embedding(len(SYMBOLS), config.condition_size)
        nn.init.normal_(self.phonemes.weight, std=0.3)
        if self._hears_endings:
            self.endings = nn.Embedding(_SLOTS * len(SYMBOLS), _ENDINGS_SIZE)
            nn.init.normal_(self.endings.weight, std=0.02)
            self.echo = nn.Linear(config.hidden_size, _SLOTS)
        self.output = nn.Linear(config.hidden_size, len(SYMBOLS))
        self.register_buffer("homophones", torch.tensor(vocabulary.homophones()), persistent=False)

    def inputs(self, steps: Tensor) -> Tensor:
        symbols, within = steps[..., Column.SYMBOL], steps[..., Column.PHONEME_NUMBER]
        if self._bare:
            return self.phonemes(symbols)
        words, last = steps[..., Column.WORD], symbols == LINE_END
        if self._leaky:
            words = steps[..., Column.NEXT_WORD].where(within > 0, words)
            last = steps[..., Column.IN_LAST_WORD] > 0
        positions = [one_hot(steps[..., at].clamp(max=n - 1), n) for at, n in _POSITIONS.items()]
        flags = torch.cat([*positions, last[..., None], within[..., None] == 1], dim=-1)
        parts = [self._embed_words(words), self.phonemes(symbols), flags.float()]
        if self._hears_endings:
            slots = steps[..., Column.ENDINGS :]
            ids = slots + len(SYMBOLS) * torch.arange(_SLOTS, device=steps.device)
            summed = embedding_bag(ids.view(-1, _SLOTS), self.endings.weight, mode="sum")
            parts += [summed.view(*symbols.shape, -1), (slots == symbols[..., None]).float()]
        return torch.cat(parts, dim=-1)

    def symbol_logits(self, outputs: Tensor, steps: Tensor) -> Tensor:
        """The earlier endings' sounds get a bonus, so that rhyme is learned once for all sounds."""
        logits = self.output(outputs)
        if not self._hears_endings:
            return logits
        return logits.scatter_add(1, steps[:, Column.ENDINGS :].long(), self.echo(outputs))

    def start_from_frequencies(self, steps: Ids) -> None:
        _set_to_log_shares(self.output.bias, steps[:, Column.NEXT_SYMBOL])

    def spelling_logits(self, outputs: Tensor, words: Tensor) -> Tensor:
        """After a word's last phoneme, a score for each of its `homophones`."""
        choices = self.homophones[words]
        logits = (self.words(choices) * self.to_words(outputs)[:, None]).sum(dim=-1)
        logits = logits + embedding(choices, self.word_bias[:, None])[..., 0]
        return logits.masked_fill(choices == NO_WORD, -torch.inf)

    def _word_costs(self, outputs: Tensor, steps: Tensor, grid: Ids) -> tuple[Tensor, Tensor]:
        targets = steps[:, Column.NEXT_SYMBOL]
        logits = self.symbol_logits(outputs, steps)
        nats = cross_entropy(logits, targets, ignore_index=PADDING, reduction="none")
        ends = on_device(np.flatnonzero(grid[..., Column.NEXT_SYMBOL] == WORD_END), self.device)
        words = steps[ends, Column.NEXT_WORD]
        right = (self.homophones[words] == words[:, None]).byte().argmax(dim=1)
        logits = self.spelling_logits(outputs.index_select(0, ends), words)
        spellings = cross_entropy(logits, right, reduction="none")
        return nats, torch.zeros_like(nats).index_copy(0, ends, spellings)


class WordNetwork(NextLineNetwork):
    """The paper's plain word LSTM. `NO_WORD` is its line end."""

    reads_phonemes = False

    def __init__(self, config: Config, vocabulary: Lexicon) -> None:
        super().__init__(config, vocabulary, config.embedding_size)

    def inputs(self, steps: Tensor) -> Tensor:
        return self._embed_words(steps[..., Column.WORD] * (steps[..., Column.SYMBOL] == WORD_END))

    def start_from_frequencies(self, steps: Ids) -> None:
        _set_to_log_shares(self.word_bias, steps[:, Column.NEXT_WORD])

    def word_logits(self, outputs: Tensor) -> Tensor:
        return linear(self.to_words(outputs), self.words.weight, self.word_bias)

    def _word_costs(self, outputs: Tensor, steps: Tensor, grid: Ids) -> tuple[Tensor, Tensor]:
        used = on_device(np.flatnonzero(grid[..., Column.NEXT_SYMBOL]), self.device)
        logits = self.word_logits(outputs.index_select(0, used))
        nats = cross_entropy(logits, steps[used, Column.NEXT_WORD], reduction="none")
        nothing = nats.new_zeros(len(steps))
        return nothing.index_copy(0, used, nats), nothing


def build_network(config: Config, lexicon: Lexicon) -> NextLineNetwork:
    return (WordNetwork if config.scale == WORD_LSTM else PhonemeNetwork)(config, lexicon)


def load_network(path: Path) -> NextLineNetwork:
    weights, header = read_weights(path)
    network = build_network(Config(**header["config"]), Lexicon(**header["vocabulary"]))
    network.load_state_dict(weights)
    return network.eval()
