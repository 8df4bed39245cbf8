"""Which words rhyme, for choosing rhymed verse and for marking rhymes in a snippet."""

import functools
from collections import defaultdict
from collections.abc import Sequence

from generation.pronunciation import Phonemes, pronounce
from generation.text import WORD


def rhyme_of(phonemes: Phonemes) -> Phonemes:
    """Everything from the last stressed vowel on. Words that share it rhyme fully."""
    stressed = [index for index, phoneme in enumerate(phonemes) if phoneme[-1] in "12"]
    return tuple(phoneme.rstrip("012") for phoneme in phonemes[stressed[-1] if stressed else 0 :])


@functools.cache
def rhyme_sound(word: str) -> Phonemes:
    return rhyme_of(pronounce(word))


def rhyme_vowels(phonemes: Phonemes) -> Phonemes:
    """Words that share these rhyme at least by half."""
    return tuple(phoneme for phoneme in rhyme_of(phonemes) if phoneme[0] in "AEIOU")


def sounds_rhyme(one: Phonemes, other: Phonemes) -> bool:
    """A full rhyme that is more than the same sound again, as in night and knight."""
    return one != other and rhyme_of(one) == rhyme_of(other) != ()


def mark_rhymes(lines: Sequence[str]) -> list[tuple[int, int, int, int]]:
    """Find normalised lines that rhyme: (line, start, end, group) for each last word.

    Groups are numbered from 0 in order of appearance; positions count code points.
    """
    by_sound: dict[Phonemes, list[tuple[int, int, int]]] = defaultdict(list)
    for number, line in enumerate(lines):
        for last in list(WORD.finditer(line))[-1:]:
            if sound := rhyme_sound(last[0]):
                by_sound[sound].append((number, *last.span()))
    groups = [places for places in by_sound.values() if len(places) > 1]
    return sorted((*place, group) for group, places in enumerate(groups) for place in places)
