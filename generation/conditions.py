"""The two conditions of the paper's templates: a line's rhyme key and its length."""

from bisect import bisect_right
from dataclasses import dataclass

from generation.pronunciation import vowels
from generation.text import WORD

LENGTH_BUCKETS = ("<10", "10-14", "15-19", "20+")
_BUCKET_STARTS = (10, 15, 20)


@dataclass(frozen=True, slots=True)
class Condition:
    rhyme: str  # the vowels from the last primary stress on: "corner" is AO1-ER0
    length: int  # in syllables; models see only its bucket

    @property
    def bucket(self) -> int:
        return bisect_right(_BUCKET_STARTS, self.length)


def condition_of(line: str) -> Condition:
    """Measure a normalised line. With no primary stress, its last vowel is the rhyme key."""
    heard = [vowel for word in WORD.findall(line) for vowel in vowels(word)]
    stressed = (index for index in reversed(range(len(heard))) if heard[index].endswith("1"))
    return Condition(rhyme="-".join(heard[next(stressed, -1) :]), length=len(heard))
