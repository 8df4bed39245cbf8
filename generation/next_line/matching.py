"""From sounds to words: the paper's fuzzy match, and the words that rhyme."""

import functools
from collections import defaultdict
from collections.abc import Iterator

from generation.next_line.lexicon import Lexicon
from generation.pronunciation import Phonemes, dictionary
from generation.rhymes import rhyme_of, rhyme_vowels, sounds_rhyme
from generation.slurs import has_slur


class Matcher:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._by_ends: dict[tuple[Phonemes, Phonemes], list[Phonemes]] = defaultdict(list)
        self._by_vowels: dict[Phonemes, list[Phonemes]] = defaultdict(list)
        for sound in lexicon.by_sound:  # the commonest first
            for ends in ((sound[:1], sound[-1:]), ((), sound[-1:]), ((), ())):
                self._by_ends[ends].append(sound)
            self._by_vowels[rhyme_vowels(sound)].append(sound)

    def nearest(self, sound: Phonemes) -> Phonemes:
        """A word's sound. Phonemes turn wild from the middle outwards until a word matches.

        So the ends, which carry alliteration and rhyme, go last. Of several matches, the closest
        in length wins, and then the commonest.
        """
        if sound in self._lexicon.by_sound:
            return sound
        for kept in range(len(sound) - 1, -1, -1):
            head, tail = sound[: kept // 2], sound[len(sound) - (kept + 1) // 2 :]
            matches = [
                other
                for other in self._by_ends.get((head[:1], tail[-1:]), ())
                if len(other) >= kept
                and other[: len(head)] == head
                and other[len(other) - len(tail) :] == tail
            ]
            if matches:
                break
        return min(matches, key=lambda other: abs(len(other) - len(sound)))

    def rhymes(self, word: str) -> Iterator[dict[Phonemes, str]]:
        """Sounds with a spelling for each, the best kind first: full rhymes that the model knows,
        then those of the dictionary, then known words with the same vowels."""
        sound = self._lexicon.sound_of(word)
        near = {
            other: self._lexicon.by_sound[other][0]
            for other in self._by_vowels.get(rhyme_vowels(sound), ())
        }
        for words in (near, _dictionary_rhymes(rhyme_of(sound))):
            yield _usable({s: w for s, w in words.items() if sounds_rhyme(sound, s)})
        yield _usable({s: w for s, w in near.items() if s != sound})


def _usable(words: dict[Phonemes, str]) -> dict[Phonemes, str]:
    return {sound: word for sound, word in words.items() if not has_slur(word)}


@functools.cache
def _dictionary_by_last_sound() -> dict[str, list[tuple[str, str]]]:
    groups = defaultdict(list)
    for word, sound in dictionary().items():
        if "'" not in word:
            groups[sound[-3:].split()[-1].rstrip("012")].append((word, sound))
    return groups


def _dictionary_rhymes(rhyme: Phonemes) -> dict[Phonemes, str]:
    entries = _dictionary_by_last_sound().get(rhyme[-1], ())
    sounds = ((tuple(sound.split()), word) for word, sound in entries if rhyme[0] in sound)
    return {s: word for s, word in sounds if rhyme_of(s) == rhyme}
