"""Decide whether a snippet may be played. Real and generated snippets face the same checks."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain

import numpy as np

from generation.corpus import Passage
from generation.slurs import has_slur
from generation.text import UNKNOWN, bare_words

COPIED_RUN_WORDS, _FEWEST_COPIED_WORDS = 8, 5
# Marks that no writer doubles up. "..." and "?!" are fine.
_BROKEN = re.compile(rf"{UNKNOWN}|[,;:][,.;:!?]|[!?][,;:]")


class Rejection(StrEnum):
    EMPTY = "empty"
    MALFORMED = "malformed"
    SLUR = "slur"
    COPIED_LINE = "copied_line"
    COPIED_RUN = "copied_run"


Check = Callable[[Sequence[str]], Rejection | None]


def _runs(lines: Iterable[list[str]]) -> Iterator[int]:
    """A hash of every run of words, across line ends too. Hashes take a fraction of the memory."""
    words = [word for line in lines for word in line]
    return map(hash, zip(*(words[i:] for i in range(COPIED_RUN_WORDS)), strict=False))


def _whole_lines(lines: Iterable[list[str]]) -> Iterator[int]:
    return map(hash, map("".join, lines))


class Screen:
    """Compares by words alone, so that new punctuation does not disguise a copy."""

    def __init__(self, training_verses: Iterable[Passage]) -> None:
        hashes = array("q", [0])  # never empty
        for verse in training_verses:
            lines = list(map(bare_words, verse.lines))
            hashes.extend(chain(_whole_lines(lines), _runs(lines)))
        self._hashes = np.asarray(hashes)
        self._hashes.sort()

    def _seen(self, hashes: Iterable[int]) -> list[int]:
        """The positions of those that the training verses have too."""
        wanted = np.fromiter(hashes, np.int64)
        found = self._hashes.take(self._hashes.searchsorted(wanted), mode="clip")
        return (found == wanted).nonzero()[0].tolist()

    def copied_lines(self, verse: Sequence[str]) -> set[int]:
        """The lines that are in training whole, or that hold part of a run that is."""
        lines = list(map(bare_words, verse))
        line_of_word = [number for number, line in enumerate(lines) for _ in line]
        runs = (line_of_word[at : at + COPIED_RUN_WORDS] for at in self._seen(_runs(lines)))
        return set(self._seen(_whole_lines(lines))).union(*runs)

    def is_copy(self, snippet: Sequence[str]) -> bool:
        """Whether more of it is copied than a short line that anyone might write."""
        words = [len(bare_words(line)) for line in snippet]
        copied = sum(words[line] for line in self.copied_lines(snippet))
        return 0 < copied >= min(_FEWEST_COPIED_WORDS, sum(words))

    def copy_rejection(self, snippet: Sequence[str]) -> Rejection | None:
        """Beside imported real texts, which were not screened for slurs or odd marks."""
        return Rejection.COPIED_RUN if self.is_copy(snippet) else None

    def rejection(self, snippet: Sequence[str]) -> Rejection | None:
        """Why these normalised lines may not be played, if there is a reason."""
        lines = list(map(bare_words, snippet))
        if not any(lines):
            return Rejection.EMPTY
        if not all(lines) or any(map(_BROKEN.search, snippet)):
            return Rejection.MALFORMED
        if any(map(has_slur, snippet)):
            return Rejection.SLUR
        if self._seen(_whole_lines(lines)):
            return Rejection.COPIED_LINE
        if self._seen(_runs(lines)):
            return Rejection.COPIED_RUN
        return None
