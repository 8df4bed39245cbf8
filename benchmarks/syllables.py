"""Syllabifiers against rap as it was performed.

    python -m benchmarks.syllables rap-syllables.tsv

The file has the columns word, syllables and count. Nothing is trained on it.
"""

import csv
import re
import sys
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path

from generation.syllables import syllabify

Syllabifier = Callable[[str], Sequence[str]]
Performed = list[tuple[list[str], int]]  # a word's syllables, and how often it was split so


def read_performed(path: Path) -> Performed:
    with path.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(row["syllables"].split("-"), int(row["count"])) for row in rows]


def _cuts(syllables: Sequence[str], by_sound: bool) -> list[int]:
    """A doubled consonant is one sound, so by sound "lit-tle" and "li-ttle" are cut alike."""
    word, cuts = "".join(syllables), accumulate(map(len, syllables[:-1]))
    return [at - (by_sound and word[at - 1] == word[at] not in "aeiou") for at in cuts]


def agreement(
    split: Syllabifier, performed: Performed, by_sound: bool = False
) -> tuple[float, float]:
    """The share of tokens with the same count, and of performed boundaries that are found."""
    tokens = same_count = boundaries = found = 0
    for theirs, times in performed:
        ours = split("".join(theirs))
        tokens += times
        same_count += times * (len(ours) == len(theirs))
        boundaries += times * (len(theirs) - 1)
        found += times * len(set(_cuts(ours, by_sound)).intersection(_cuts(theirs, by_sound)))
    return same_count / tokens, found / boundaries


def vowel_groups(word: str) -> list[str]:
    """One syllable for each run of vowels, but for a silent e."""
    starts = [run.start() for run in re.finditer(r"(?!(?<=[^aeiouyl])e$)[aeiouy]+", word)]
    cuts = [0, *(start - 1 for start in starts[1:]), len(word)]
    return [word[cuts[n] : cuts[n + 1]] for n in range(len(cuts) - 1)]


def main() -> None:
    from benchmarks.lstm_syllabifier import train_syllabifier  # tests use the rest without torch

    performed = read_performed(Path(sys.argv[1]))
    rivals: dict[str, Syllabifier] = {
        "vowel groups": vowel_groups,
        "LSTM": train_syllabifier(),
        "ours": syllabify,
    }
    for name, split in rivals.items():
        counts, exact = agreement(split, performed)
        _, by_sound = agreement(split, performed, by_sound=True)
        print(f"{name}: counts {counts:.2%}; boundaries {exact:.1%} exact, {by_sound:.1%} by sound")


if __name__ == "__main__":
    main()
