"""Measure the next-line models on held-out verse: their loss, and what they suggest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch

from commons.progress import progress
from generation.config import LEAKY, PHONEME
from generation.corpus import Corpus, Passage
from generation.errors import GenerationError
from generation.fixtures import sha256_of
from generation.next_line.asking import Asked
from generation.next_line.contexts import Context, script_for
from generation.next_line.course import Loss, Verses
from generation.next_line.networks import NextLineNetwork, load_network
from generation.next_line.suggesting import Suggester
from generation.pronunciation import pronounce, vowels
from generation.rhymes import rhyme_vowels, sounds_rhyme
from generation.screening import Screen
from generation.text import WORD

CANDIDATES = 300
_LINES_TO_RHYME_WITH, _WORDS_LOOKED_BACK = 2, 15


class Prompt(NamedTuple):
    verse: int
    lines: list[str]  # from the start of the verse
    truth: str

    @property
    def last_words(self) -> list[str]:
        return [WORD.findall(line)[-1] for line in self.lines[-_LINES_TO_RHYME_WITH:]]


@dataclass(frozen=True)
class Quality:
    """Of one line for each prompt. No line at all counts as a miss."""

    end_rhymes: float  # with one of the last two lines, and not by repeating its sound
    near_rhymes: float  # the same by vowels alone, full rhymes included
    rhyme_density: float
    copied: float  # from the training split


@dataclass(frozen=True)
class ModelScores:
    checkpoint_sha256: str
    parameters: int
    loss: Loss
    unsteered: Quality | None  # its top suggestion; the leaky variant cannot write
    true_line_first: float | None


@dataclass(frozen=True)
class NextLineScores:
    prompts: int
    candidates: int
    real: Quality
    as_served: Quality | None  # the phoneme model's top suggestion, steered as writers get it
    asked_to_rhyme: Quality | None  # with the last line's last word, and with that alone
    models: dict[str, ModelScores]


def rhyme_density(earlier: Sequence[str], line: str) -> float:
    """Malmi and others (2016): the longest run of vowels that ends at a word and also at one of
    the 15 before it, averaged over the line's words. A word does not match itself."""
    words = [word for text in (*earlier[-4:], line) for word in WORD.findall(text)]
    backwards, heard = [], list[str]()
    for word in words:
        heard += [vowel[:-1] for vowel in vowels(word)]
        backwards.append(heard[::-1])

    def run(at: int, other: int) -> int:
        pairs = zip(backwards[at], backwards[other], strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    def longest(at: int) -> int:
        others = range(max(at - _WORDS_LOOKED_BACK, 0), at)
        return max((run(at, other) for other in others if words[other] != words[at]), default=0)

    return fmean([*map(longest, range(len(words) - len(WORD.findall(line)), len(words)))] or [0])


def _quality(
    prompts: Sequence[Prompt],
    lines: Iterable[str],
    screen: Screen,
    looked_back: int = _LINES_TO_RHYME_WITH,
) -> Quality:
    rows = []
    for prompt, line in zip(prompts, lines, strict=True):
        sound = pronounce("".join(WORD.findall(line)[-1:]))
        given = list(map(pronounce, prompt.last_words[-looked_back:]))
        fresh = bool(sound) and sound not in given
        rows.append(
            (
                fresh and any(sounds_rhyme(sound, other) for other in given),
                fresh and rhyme_vowels(sound) in map(rhyme_vowels, given),
                rhyme_density(prompt.lines, line),
                screen.is_copy([line]),
            )
        )
    return Quality(*map(fmean, zip(*rows, strict=True)))


def _top_lines(network: NextLineNetwork, requests: Sequence[Asked]) -> Iterable[str]:
    suggester = Suggester(network)
    for asked in progress(requests, f"{network.config.generator} suggests"):
        try:
            yield suggester.suggest(asked)[0].line
        except GenerationError:
            yield ""


@torch.inference_mode()
def _true_line_first(
    network: NextLineNetwork, prompts: Sequence[Prompt], others: Sequence[Prompt]
) -> float:
    """Lines are ranked by how much likelier the context makes them. A tie is a miss."""
    lines = [prompt.truth for prompt in (*prompts, *others)]
    script, hits = script_for(network, lines), []
    alone = Context(network, []).nats(script, np.arange(len(lines)))
    label = f"{network.config.generator} ranks"
    for number, prompt in enumerate(progress(prompts, label)):
        rivals = [
            at
            for at, other in enumerate(others, len(prompts))
            if other.verse != prompt.verse and other.truth != prompt.truth
        ]
        chosen = np.array([number, *rivals[: CANDIDATES - 1]])
        gains = alone[chosen] - Context(network, prompt.lines).nats(script, chosen)
        hits.append(bool((gains[0] > gains[1:]).all()))
    return fmean(hits)


def prompts_in(verses: Sequence[Passage], seed: int) -> list[Prompt]:
    """Every line that has two before it, shuffled."""
    prompts = []
    for number, verse in enumerate(verses):
        lines = list(filter(WORD.search, verse.lines))
        places = range(_LINES_TO_RHYME_WITH, len(lines))
        prompts += [Prompt(number, lines[:at], lines[at]) for at in places]
    return Random(seed).sample(prompts, len(prompts))


def evaluate(
    corpus: Corpus, checkpoints: Mapping[str, Path], *, count: int, seed: int
) -> NextLineScores:
    if not (every := prompts_in(corpus.test, seed)):
        raise GenerationError("The corpus has no held-out verse of three lines. Import more songs.")
    prompts, others = every[:count], every[-2 * CANDIDATES :]
    screen, models, as_served, asked_to_rhyme = Screen(corpus.train), {}, None, None
    requests = [Asked(prompt.lines, seed=seed + n) for n, prompt in enumerate(prompts)]
    for name, checkpoint in checkpoints.items():
        network, top, first = load_network(checkpoint), None, None
        if name != LEAKY:
            free = [replace(asked, free=True) for asked in requests]
            top = _quality(prompts, _top_lines(network, free), screen)
            first = _true_line_first(network, prompts, others)
        if name == PHONEME:
            as_served = _quality(prompts, _top_lines(network, requests), screen)
            rhymed = [
                replace(a, rhyme=p.last_words[-1]) for a, p in zip(requests, prompts, strict=True)
            ]
            asked_to_rhyme = _quality(prompts, _top_lines(network, rhymed), screen, looked_back=1)
        parameters = sum(weight.numel() for weight in network.parameters())
        loss = Verses(corpus.test, network).loss(network)
        models[name] = ModelScores(sha256_of(checkpoint), parameters, loss, top, first)
    rivals = min(sum(other.verse != prompt.verse for other in others) for prompt in prompts)
    real = _quality(prompts, (prompt.truth for prompt in prompts), screen)
    return NextLineScores(
        len(prompts), min(rivals + 1, CANDIDATES), real, as_served, asked_to_rhyme, models
    )
