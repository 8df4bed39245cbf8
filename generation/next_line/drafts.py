"""Lines in the making, and how a network reads one more symbol or word of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from generation.batches import Ids, on_device
from generation.next_line.lexicon import FIRST_PHONEME, LINE_END, PADDING, SYMBOL_IDS, WORD_END
from generation.next_line.networks import NextLineNetwork, PhonemeNetwork, State
from generation.next_line.steps import Column
from generation.pronunciation import Phonemes

Words = tuple[str, ...]


@dataclass(frozen=True)
class Drafts:
    ids: Tensor  # [n], which says whose random stream each row uses
    steps: Tensor  # [n, WIDTH], the last that were read
    state: State
    nats: Tensor  # [n], of what has been written
    words: list[Words]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, rows: Sequence[int]) -> "Drafts":
        at = torch.tensor(rows, dtype=torch.long)
        ids, steps, nats, *state = (
            part.index_select(0, at) for part in (self.ids, self.steps, self.nats, *self.state)
        )
        return Drafts(ids, steps, state, nats, [self.words[row] for row in rows])

    @classmethod
    def joined(cls, groups: Sequence["Drafts"]) -> "Drafts":
        parts = zip(*((g.ids, g.steps, g.nats, *g.state) for g in groups), strict=True)
        ids, steps, nats, *state = map(torch.cat, parts)
        return cls(ids, steps, state, nats, [words for g in groups for words in g.words])

    @property
    def outputs(self) -> Tensor:
        return self.state[-2]


def _read(network: NextLineNetwork, steps: Tensor, state: State) -> State:
    """One step. `nn.LSTM` lays its weights out anew at each call, which costs more than this."""
    values, after = network.inputs(steps), []
    for n, layer in enumerate(network.layers):
        values, cell = torch.lstm_cell(values, state[2 * n : 2 * n + 2], *layer.parameters())
        after += [values, cell]
    return after


def begin(network: NextLineNetwork, openings: Ids, state: State | None) -> Drafts:
    """Open a line in each row."""
    steps, count = on_device(openings, network.device), len(openings)
    state = state or [torch.zeros(count, network.config.hidden_size)] * 4
    state = _read(network, steps, state)
    return Drafts(torch.arange(count), steps, state, torch.zeros(count), [()] * count)


def symbol_costs(network: PhonemeNetwork, drafts: Drafts) -> Tensor:
    """The nats of each symbol coming next: [n, symbols]"""
    return -network.symbol_logits(drafts.outputs, drafts.steps).log_softmax(dim=1)


def only(costs: Tensor, boundary: int | None) -> Tensor:
    """Forbid every symbol but the phonemes and this one."""
    allowed = costs.clone()
    allowed[:, [symbol for symbol in range(FIRST_PHONEME) if symbol != boundary]] = torch.inf
    return allowed


def add_phonemes(network: NextLineNetwork, drafts: Drafts, symbols: Tensor) -> Drafts:
    steps = drafts.steps.clone()
    steps[:, Column.SYMBOL] = symbols
    steps[:, Column.PHONEME_NUMBER] += 1
    return replace(drafts, steps=steps, state=_read(network, steps, drafts.state))


def finish_words(network: NextLineNetwork, drafts: Drafts, words: Sequence[str]) -> Drafts:
    """Read the boundary after each row's word. Only now is the network told which word it was."""
    steps = drafts.steps.clone()
    steps[:, Column.SYMBOL], steps[:, Column.PHONEME_NUMBER] = WORD_END, 0
    steps[:, Column.WORD] = torch.tensor(list(map(network.vocabulary.id_of, words)))
    steps[:, Column.WORD_NUMBER] += 1
    longer = [(*earlier, word) for earlier, word in zip(drafts.words, words, strict=True)]
    return replace(drafts, steps=steps, state=_read(network, steps, drafts.state), words=longer)


def charged(drafts: Drafts, costs: Tensor, choices: Tensor) -> Drafts:
    return replace(drafts, nats=drafts.nats + costs.gather(1, choices[:, None])[:, 0])


def say(network: PhonemeNetwork, drafts: Drafts, sounds: Sequence[Phonemes]) -> Drafts:
    """Read each row's sounds, up to but without the boundary."""
    order = sorted(range(len(sounds)), key=lambda row: -len(sounds[row]))
    symbols = np.full((len(sounds), len(sounds[order[0]])), PADDING)
    for place, row in enumerate(order):
        symbols[place, : len(sounds[row])] = [SYMBOL_IDS[phoneme] for phoneme in sounds[row]]
    going, said = drafts[order], []
    for column in torch.from_numpy(symbols).T:
        if (count := int(column.count_nonzero())) < len(going):
            said.append(going[range(count, len(going))])
            going = going[range(count)]
        going = charged(going, symbol_costs(network, going), column[:count])
        going = add_phonemes(network, going, column[:count])
    return Drafts.joined([going, *said[::-1]])[np.argsort(order).tolist()]


def spell(network: PhonemeNetwork, said: Drafts, spellings: Sequence[str]) -> Drafts:
    """End each row's word, as the homophone of its spelling that the context makes likeliest."""
    lexicon = network.vocabulary
    ids = torch.tensor(list(map(lexicon.id_of, spellings)))
    nats, best = (-network.spelling_logits(said.outputs, ids).log_softmax(dim=1)).min(dim=1)
    chosen = network.homophones[ids].gather(1, best[:, None])[:, 0].tolist()
    words = [lexicon.word_of(n) or given for n, given in zip(chosen, spellings, strict=True)]
    nats += said.nats + symbol_costs(network, said)[:, WORD_END]
    return finish_words(network, replace(said, nats=nats), words)


def end_lines(network: PhonemeNetwork, drafts: Drafts) -> Drafts:
    return replace(drafts, nats=drafts.nats + symbol_costs(network, drafts)[:, LINE_END])
