"""The words that a next-line model knows, and the symbols that it spells their sounds with."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from generation.pronunciation import Phonemes, pronounce
from generation.text import WORD

VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW".split()  # noqa: SIM905
_CONSONANTS = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH".split()  # noqa: SIM905
# Checkpoints rely on this order.
SYMBOLS = ("", "<s>", "<l>", "<w>", *_CONSONANTS, *(v + n for v in VOWELS for n in "012"))
PADDING, START, LINE_END, WORD_END, FIRST_PHONEME = range(5)
SYMBOL_IDS = {symbol: index for index, symbol in enumerate(SYMBOLS)}

NO_WORD, UNKNOWN_WORD, FIRST_WORD = range(3)
MOST_HOMOPHONES = 8
_MOST_WORDS = 50_000


@dataclass(frozen=True)
class Lexicon:
    """Each word's sound is stored with it, so that later pronunciation rules leave it as it was."""

    words: list[str]  # the commonest first
    sounds: list[str]

    @classmethod
    def learn(cls, lines: Iterable[str], min_count: int) -> "Lexicon":
        counts = Counter(word for line in lines for word in WORD.findall(line))
        spellings: Counter[Phonemes] = Counter()
        words = []
        for word, count in counts.most_common(_MOST_WORDS):
            sound = pronounce(word)
            if sound and count >= min_count and spellings[sound] < MOST_HOMOPHONES:
                spellings[sound] += 1
                words.append(word)
        return cls(words, [" ".join(pronounce(word)) for word in words])

    @property
    def size(self) -> int:
        return FIRST_WORD + len(self.words)

    @functools.cached_property
    def _ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words, FIRST_WORD)}

    def __contains__(self, word: object) -> bool:
        return word in self._ids

    def id_of(self, word: str) -> int:
        return self._ids.get(word, UNKNOWN_WORD)

    def word_of(self, index: int) -> str:
        return self.words[index - FIRST_WORD] if index >= FIRST_WORD else ""

    def sound_of(self, word: str) -> Phonemes:
        if word in self._ids:
            return tuple(self.sounds[self._ids[word] - FIRST_WORD].split())
        return pronounce(word)

    @functools.cached_property
    def by_sound(self) -> dict[Phonemes, list[str]]:
        groups = defaultdict(list)
        for word, sound in zip(self.words, self.sounds, strict=True):
            groups[tuple(sound.split())].append(word)
        return dict(groups)

    def homophones(self) -> list[list[int]]:
        """For each id, the ids that sound like it, itself among them, padded with `NO_WORD`."""
        groups = [[UNKNOWN_WORD]] * self.size
        for words in self.by_sound.values():
            for index in (ids := list(map(self.id_of, words))):
                groups[index] = ids
        return [ids + [NO_WORD] * (MOST_HOMOPHONES - len(ids)) for ids in groups]
