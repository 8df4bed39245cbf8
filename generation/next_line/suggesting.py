"""Suggest a next line: write many, and rank them by how well they follow the writer's own."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random
from statistics import median

import numpy as np
import torch

from generation.config import Truncation
from generation.errors import GenerationError
from generation.next_line.asking import Asked
from generation.next_line.contexts import Context, script_for
from generation.next_line.decoders import Decoder, Dice
from generation.next_line.drafts import Drafts, Words, begin
from generation.next_line.networks import NextLineNetwork
from generation.next_line.steps import punctuated
from generation.pronunciation import Phonemes, is_vowel
from generation.rhymes import rhyme_vowels
from generation.slurs import has_slur
from generation.text import WORD

TEMPERATURE, TOP_K = 0.8, 20
# A line's score, in nats a word. Likelihood alone would always choose the blandest line.
_BLANDNESS = 0.6  # how much of its cost with no context is refunded
_PER_SYLLABLE = 0.05  # of difference from the writer's usual line
_DRAFTS = {"sample": 48, "greedy": 24, "beam": 24}
_STEMS, _RANKED = 72, 40
_RHYMED_SHARE = 0.6  # of the suggestions, when a line of the writer's is still waiting for a rhyme
_MOST_WORDS, _MOST_TRIES = 24, 3
_SHORTEST, _LONGEST, _LAST_WORD = 5, 18, 1.4  # syllables: to aim for, and in a usual last word


@dataclass(frozen=True)
class Suggestion:
    line: str
    phonemes: list[list[str]]  # for each word


def _varied(ranked: Sequence[Words], count: int, first: Sequence[Words] = ()) -> list[Words]:
    """The best lines that end and begin unlike each other, then those that just begin so."""
    chosen = list(first)
    for parts in ((slice(-1, None), slice(3)), (slice(3),), (slice(None),)):
        for words in ranked:
            if len(chosen) < count and all(words[at] != w[at] for w in chosen for at in parts):
                chosen.append(words)
    return chosen


class Suggester:
    def __init__(self, network: NextLineNetwork) -> None:
        self.network, self._decoder = network, Decoder(network)

    def _syllables(self, words: Sequence[str]) -> int:
        return sum(sum(map(is_vowel, self.network.vocabulary.sound_of(word))) for word in words)

    def _write(
        self, context: Context, asked: Asked, rng: Random, aim: int
    ) -> tuple[Drafts, Drafts]:
        """Finished lines, and stems: lines cut short wherever a last word would about fill them."""
        count = max(_DRAFTS[asked.method], 3 * asked.count)
        seeds = [rng.getrandbits(48) for _ in range(count)]
        top_k = asked.top_k or (TOP_K if self.network.reads_phonemes else None)
        dice = Dice(seeds, [asked.temperature or TEMPERATURE] * count, Truncation(top_k))
        drafts = begin(self.network, context.opening, context.state)[[0] * count]
        drafts = replace(drafts, ids=torch.arange(count))
        stages = self._decoder.write(drafts, dice, asked.method, _MOST_WORDS)
        grown, ended = map(Drafts.joined, zip(*stages, strict=True))
        gaps = [abs(aim - _LAST_WORD - self._syllables(words)) for words in grown.words]
        distinct = {words: row for row, words in enumerate(grown.words)}.values()
        return ended, grown[sorted(distinct, key=gaps.__getitem__)[: max(_STEMS, 3 * asked.count)]]

    def _open_rhymes(self, given: Sequence[Words]) -> dict[Phonemes, str]:
        """Known rhymes for those of the last two lines that no line near them rhymes with yet."""
        ends = [words[-1] for words in given[-4:]]
        vowels = [rhyme_vowels(self.network.vocabulary.sound_of(word)) for word in ends]
        waiting = [w for w, v in zip(ends, vowels, strict=True) if vowels.count(v) == 1]
        matcher, waiting = self._decoder.matcher, [word for word in ends[-2:] if word in waiting]
        full, near = (
            {sound: rhyme for word in waiting for sound, rhyme in find(word).items()}
            for find in (matcher.known_rhymes, matcher.near_rhymes)
        )
        return full or near

    def _ranked(self, drafts: Drafts, aim: int, given: Sequence[Words], most: int) -> list[Words]:
        """The best first, without slurs, stutters, or a line or last word of the writer's."""
        last_words = {words[-1] for words in given[-4:]}
        nats = {
            words: cost
            for words, cost in zip(drafts.words, drafts.nats.tolist(), strict=True)
            if words[-1] not in last_words
            and words not in given
            and all(a != b for a, b in pairwise(words))
            and not has_slur(" ".join(words))
        }

        def cost(words: Words, refund: float = 0.0) -> float:
            misfit = abs(self._syllables(words) - aim)
            return (nats[words] - refund) / (len(words) + 1) + _PER_SYLLABLE * misfit

        # Each last word's best lines come before any word's worse ones.
        turns: dict[str, int] = {}
        turn = {}
        for words in sorted(nats, key=cost):
            turn[words] = turns[words[-1]] = turns.get(words[-1], 0) + 1
        if not (lines := sorted(turn, key=turn.__getitem__)[:most]):
            return []
        script = script_for(self.network, list(map(" ".join, lines)))
        alone = Context(self.network, []).nats(script, np.arange(len(lines))).tolist()
        refunds = dict(zip(lines, alone, strict=True))
        return sorted(lines, key=lambda words: cost(words, _BLANDNESS * refunds[words]))

    @torch.inference_mode()
    def suggest(self, asked: Asked) -> list[Suggestion]:
        """The best first. There are fewer than were asked for only if no more can be found."""
        lexicon = self.network.vocabulary
        given = [tuple(WORD.findall(line)) for line in asked.lines]
        aim = min(max(round(median(map(self._syllables, given[-4:]))), _SHORTEST), _LONGEST)
        context, rng = Context(self.network, asked.lines, asked.rhyme), Random(asked.seed)
        most, rhymed, free = max(_RANKED, 2 * asked.count), list[Words](), list[Words]()
        for _ in range(_MOST_TRIES):
            ended, stems = self._write(context, asked, rng, aim)
            if asked.rhyme:
                for words in filter(None, self._decoder.matcher.rhymes(asked.rhyme)):
                    rhymed += self._ranked(self._decoder.end_with(stems, words), aim, given, most)
                    if len(rhymed) >= asked.count:
                        break
            else:
                if not asked.free and (words := self._open_rhymes(given)):
                    rhymed += self._ranked(self._decoder.end_with(stems, words), aim, given, most)
                free += self._ranked(ended, aim, given, most)
            if len({*rhymed, *free}) >= asked.count:
                break
        first = _varied(rhymed, math.ceil(_RHYMED_SHARE * asked.count))
        if not (best := _varied([*free, *rhymed], asked.count, first)):
            raise GenerationError(
                f"No word that the model can write rhymes with {asked.rhyme!r}. Try another."
                if asked.rhyme
                else "The model found no line to follow these. Try again, or train it for longer."
            )
        return [
            Suggestion(punctuated(words, marks), [list(lexicon.sound_of(word)) for word in words])
            for words, marks in zip(best, context.marks(list(map(" ".join, best))), strict=True)
        ]
