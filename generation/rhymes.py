"""Which words rhyme, for choosing rhymed verse and for marking rhymes in a snippet."""

import functools
from collections import defaultdict
from collections.abc import Sequence

from generation.pronunciation import Phonemes, pronounce
from generation.text import WORD


@functools.cache
def rhyme_sound(word: str) -> Phonemes:
    """Everything from the last stressed vowel on. Words that share it rhyme fully."""
    phonemes = pronounce(word)
    stressed = [index for index, phoneme in enumerate(phonemes) if phoneme[-1] in "12"]
    return tuple(phoneme.rstrip("012") for phoneme in phonemes[stressed[-1] if stressed else 0 :])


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
