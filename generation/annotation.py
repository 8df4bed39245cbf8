"""What the models know about a line, in a form that people can read."""

from dataclasses import dataclass

from generation.conditions import LENGTH_BUCKETS, condition_of
from generation.errors import GenerationError
from generation.pronunciation import pronounce
from generation.syllables import syllabify
from generation.text import WORD, normalise

LONGEST_LINE = 1_000  # characters


@dataclass(frozen=True)
class Annotation:
    syllables: list[tuple[str, ...]]  # for each word
    phonemes: list[tuple[str, ...]]  # for each word
    rhyme: str
    length: int
    bucket: str


def annotate(text: str) -> Annotation:
    if len(text) > LONGEST_LINE:
        raise GenerationError(f"A line may have {LONGEST_LINE} characters; one has {len(text)}.")
    line = normalise(text)
    words = WORD.findall(line)
    if silent := [word for word in words if not pronounce(word)]:
        raise GenerationError(f"Cannot pronounce {silent[0]!r}: only English is supported.")
    condition = condition_of(line)
    return Annotation(
        syllables=[syllabify(word) for word in words],
        phonemes=[pronounce(word) for word in words],
        rhyme=condition.rhyme,
        length=condition.length,
        bucket=LENGTH_BUCKETS[condition.bucket],
    )
