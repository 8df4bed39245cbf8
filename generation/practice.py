"""Drills for rare rhymes. Half of a corpus's rhyme keys end fewer than ten of its lines."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from random import Random

from generation.conditions import condition_of, with_sound
from generation.config import Config
from generation.encoding import Example
from generation.pronunciation import vowels
from generation.text import WORD
from generation.vocabulary import syllable_units


def _is_stressed(word: str) -> bool:
    return any(vowel.endswith("1") for vowel in vowels(word))


def _endings(lines: Sequence[str]) -> dict[str, Counter[str]]:
    """The ways to end a line on each key: any word, or the last few words of a real line."""
    counts: Counter[str] = Counter()
    for line in lines:
        words = WORD.findall(line)
        counts.update(words)
        stressed = next((n for n in reversed(range(len(words))) if _is_stressed(words[n])), 0)
        if stressed < len(words) - 1:
            counts[" ".join(words[stressed:])] += 1
    by_key: dict[str, Counter[str]] = defaultdict(Counter)
    for ending, count in counts.items():
        if any(map(_is_stressed, ending.split())):
            by_key[condition_of(ending).rhyme][ending] = count
    return by_key


def drills(lines: Sequence[str], config: Config, count: int) -> Iterator[Example]:
    """Training lines with their last word swapped, so that every key ends as many of them."""
    rng, by_key = Random(config.seed), _endings(lines)
    for key in sorted(by_key):
        endings = list(by_key[key])
        # Common words still come first, but a key's rare words get their turn.
        weights = list(accumulate(math.sqrt(by_key[key][ending]) for ending in endings))
        for ending in rng.choices(endings, cum_weights=weights, k=math.ceil(count / len(by_key))):
            host = rng.choice(lines)
            start, end = next((w.span() for w in reversed(list(WORD.finditer(host)))), (0, 0))
            line = host[:start] + ending + host[end:]
            condition = rng.choice((condition_of, with_sound))(line)
            # Written backwards, a drill can stop before the words that do not belong with it.
            opening = len(syllable_units(line[start:])) if config.backward else 0
            yield Example(line, condition, opening)
