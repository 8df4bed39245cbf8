"""The paper's three ways to write a line, word by word, and a fourth that ends it on a rhyme."""

from collections.abc import Iterator, Mapping, Sequence

import torch
from torch import Tensor

from generation.config import Truncation
from generation.decoding import pick, scramble, uniforms
from generation.next_line import drafts as pen
from generation.next_line.beams import LONGEST_WORD, beam_search
from generation.next_line.drafts import Drafts
from generation.next_line.lexicon import (
    FIRST_PHONEME,
    LINE_END,
    NO_WORD,
    SYMBOLS,
    UNKNOWN_WORD,
    WORD_END,
)
from generation.next_line.matching import Matcher
from generation.next_line.networks import NextLineNetwork, PhonemeNetwork, WordNetwork
from generation.pronunciation import Phonemes


class Dice:
    """A random stream for each draft, so that a line does not depend on those beside it."""

    def __init__(
        self, seeds: Sequence[int], temperatures: Sequence[float], truncation: Truncation
    ) -> None:
        self._streams, self._truncation = scramble(torch.tensor(seeds)), truncation
        self._temperatures = torch.tensor(temperatures)
        self._throws = torch.zeros_like(self._streams)

    def throw(self, logits: Tensor, ids: Tensor) -> Tensor:
        self._throws[ids] += 1
        uniform = uniforms(self._streams[ids], self._throws[ids])
        return pick(logits, self._temperatures[ids], uniform, self._truncation)


class Decoder:
    def __init__(self, network: NextLineNetwork) -> None:
        self.network, self.matcher = network, Matcher(network.vocabulary)

    def _draw_sounds(
        self, network: PhonemeNetwork, going: Drafts, sounds: list[Phonemes], dice: Dice | None
    ) -> Drafts:
        """Lengthen `sounds`, a symbol at a time, until each word ends. No dice means greedily."""
        rows, said, order = list(range(len(going))), [], []
        while rows:
            costs = pen.symbol_costs(network, going)
            logits = -pen.only(costs, WORD_END)
            symbols = dice.throw(logits, going.ids) if dice else logits.argmax(dim=1)
            if len(sounds[rows[0]]) == LONGEST_WORD:
                symbols[:] = WORD_END
            more, ended = _split(symbols != WORD_END)
            said.append(going[ended])
            order += [rows[at] for at in ended]
            rows, symbols = [rows[at] for at in more], symbols[more]
            for row, symbol in zip(rows, symbols.tolist(), strict=True):
                sounds[row] += (SYMBOLS[symbol],)
            if rows:
                going = pen.charged(going[more], costs[more], symbols)
                going = pen.add_phonemes(network, going, symbols)
        return Drafts.joined(said)[torch.tensor(order).argsort().tolist()]

    def _add_spoken_word(
        self, network: PhonemeNetwork, drafts: Drafts, dice: Dice, method: str
    ) -> tuple[Drafts, Drafts]:
        is_first = not drafts.words[0]
        costs = pen.symbol_costs(network, drafts)
        logits = -pen.only(costs, None if is_first else LINE_END)
        if method != "greedy":
            symbols = dice.throw(logits, drafts.ids)
        elif is_first:  # or every draft would be the same
            ranks = drafts.ids[:, None] % (len(SYMBOLS) - FIRST_PHONEME)
            symbols = logits.argsort(dim=1, descending=True).gather(1, ranks)[:, 0]
        else:
            symbols = logits.argmax(dim=1)
        more, ended = _split(symbols != LINE_END)
        paid = pen.charged(drafts, costs, symbols)
        if not more:
            return paid[more], paid
        begun = pen.add_phonemes(network, paid[more], symbols[more])
        sounds: list[Phonemes] = [(SYMBOLS[symbol],) for symbol in symbols[more].tolist()]
        known = network.vocabulary.by_sound
        if method == "beam":
            beams = beam_search(network, begun, sounds)
            sounds = [
                next(filter(known.__contains__, found), (*found, start)[0])
                for found, start in zip(beams, sounds, strict=True)
            ]
            said, again = begun, list(range(len(more)))
        else:
            said = self._draw_sounds(network, begun, sounds, dice if method == "sample" else None)
            again = [row for row, sound in enumerate(sounds) if sound not in known]
        sounds = list(map(self.matcher.nearest, sounds))
        if again:  # from the state before the word, so that the network reads what is written
            redone = pen.say(network, drafts[[more[r] for r in again]], [sounds[r] for r in again])
            places = dict(zip(again, range(len(said), len(said) + len(again)), strict=True))
            said = Drafts.joined([said, redone])[[places.get(r, r) for r in range(len(said))]]
        return pen.spell(network, said, [known[sound][0] for sound in sounds]), paid[ended]

    def _add_whole_word(
        self, network: WordNetwork, drafts: Drafts, dice: Dice
    ) -> tuple[Drafts, Drafts]:
        costs = -network.word_logits(drafts.outputs).log_softmax(dim=1)
        logits = -costs
        logits[:, [UNKNOWN_WORD] if drafts.words[0] else [UNKNOWN_WORD, NO_WORD]] = -torch.inf
        chosen = dice.throw(logits, drafts.ids)
        paid, (more, ended) = pen.charged(drafts, costs, chosen), _split(chosen != NO_WORD)
        words = list(map(network.vocabulary.word_of, chosen[more].tolist()))
        return pen.finish_words(network, paid[more], words) if more else paid[more], paid[ended]

    def write(
        self, drafts: Drafts, dice: Dice, method: str, most_words: int
    ) -> Iterator[tuple[Drafts, Drafts]]:
        """After each word: the drafts that have grown by it, and those that ended instead."""
        for _ in range(most_words + 1):
            if isinstance(self.network, WordNetwork):
                drafts, ended = self._add_whole_word(self.network, drafts, dice)
            else:
                assert isinstance(self.network, PhonemeNetwork)
                drafts, ended = self._add_spoken_word(self.network, drafts, dice, method)
            yield drafts, ended
            if not len(drafts):
                return

    def end_with(self, drafts: Drafts, words: Mapping[Phonemes, str]) -> Drafts:
        """End each draft in the likeliest few ways that these words allow."""
        network = self.network
        assert isinstance(network, PhonemeNetwork)
        found = beam_search(network, drafts, [()] * len(drafts), words)
        rows = [row for row, sounds in enumerate(found) for _ in sounds]
        if not rows:
            return drafts[rows]
        sounds = [sound for some in found for sound in some]
        said = pen.say(network, drafts[rows], sounds)
        return pen.end_lines(network, pen.spell(network, said, [words[s] for s in sounds]))


def _split(mask: Tensor) -> tuple[list[int], list[int]]:
    """The rows where it is true, and the others."""
    return mask.nonzero()[:, 0].tolist(), (~mask).nonzero()[:, 0].tolist()
