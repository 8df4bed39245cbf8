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

    def near_rhymes(self, word: str) -> dict[Phonemes, str]:
        """Known words with the same vowels: a spelling for each sound."""
        sound, known = self._lexicon.sound_of(word), self._lexicon.by_sound
        alike = self._by_vowels.get(rhyme_vowels(sound), ())
        return _usable({other: known[other][0] for other in alike if other != sound})

    def _full(self, word: str, words: dict[Phonemes, str]) -> dict[Phonemes, str]:
        sound = self._lexicon.sound_of(word)
        return {other: rhyme for other, rhyme in words.items() if sounds_rhyme(sound, other)}

    def known_rhymes(self, word: str) -> dict[Phonemes, str]:
        return self._full(word, self.near_rhymes(word))

    def rhymes(self, word: str) -> Iterator[dict[Phonemes, str]]:
        """The best kind first. The dictionary's full rhymes are often obscure, or names."""
        yield self.known_rhymes(word)
        yield _usable(self._full(word, _dictionary_rhymes(rhyme_of(self._lexicon.sound_of(word)))))
        yield self.near_rhymes(word)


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
    entries = _dictionary_by_last_sound().get("".join(rhyme[-1:]), ())
    sounds = ((tuple(sound.split()), word) for word, sound in entries if rhyme[0] in sound)
    return {s: word for s, word in sounds if rhyme_of(s) == rhyme}
