"""What a template says about a line: the paper's rhyme key and length, and a full rhyme."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from generation.pronunciation import is_vowel, pronounce, vowels
from generation.rhymes import rhyme_sound
from generation.text import WORD

LENGTH_BUCKETS = ("<10", "10-14", "15-19", "20+")
_BUCKET_STARTS = (10, 15, 20)
_RHYME_REACH = 2  # lines: far enough for ABAB


@dataclass(frozen=True, slots=True)
class Condition:
    rhyme: str  # the vowels from the last primary stress on: "corner" is AO1-ER0
    length: int  # in syllables; the paper's models see only its bucket
    sound: str = ""  # the key with its consonants, "AO1 R N ER0", where a line must rhyme fully

    @property
    def bucket(self) -> int:
        return bisect_right(_BUCKET_STARTS, self.length)


def condition_of(line: str) -> Condition:
    """Measure a normalised line. With no primary stress, its last vowel is the rhyme key."""
    heard = [vowel for word in WORD.findall(line) for vowel in vowels(word)]
    stressed = (index for index in reversed(range(len(heard))) if heard[index].endswith("1"))
    return Condition(rhyme="-".join(heard[next(stressed, -1) :]), length=len(heard))


def with_sound(line: str) -> Condition:
    """The line's condition, with the consonants that another line needs to rhyme with it fully."""
    condition = condition_of(line)
    if not condition.rhyme:
        return condition
    phonemes = [phoneme for word in WORD.findall(line) for phoneme in pronounce(word)]
    places = [index for index, phoneme in enumerate(phonemes) if is_vowel(phoneme)]
    return replace(condition, sound=" ".join(phonemes[places[-1 - condition.rhyme.count("-")] :]))


def template_of(lines: Sequence[str]) -> list[Condition]:
    """Each line's condition. A line gets its sound if a line nearby rhymes with it fully."""
    last_words = ["".join(WORD.findall(line)[-1:]) for line in lines]
    sounds = [rhyme_sound(word) for word in last_words]

    def rhymes(n: int) -> bool:
        nearby = range(max(n - _RHYME_REACH, 0), min(n + _RHYME_REACH + 1, len(lines)))
        return any(sounds[m] == sounds[n] and last_words[m] != last_words[n] for m in nearby)

    return [with_sound(line) if rhymes(n) else condition_of(line) for n, line in enumerate(lines)]
