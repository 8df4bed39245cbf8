"""Decide whether a snippet may be played. Real and generated snippets face the same checks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum

from generation.corpus import SNIPPET_LINES, Passage
from generation.slurs import has_slur
from generation.text import UNKNOWN, bare_words

COPIED_RUN_WORDS = 8
# Marks that no writer doubles up. "..." and "?!" are fine.
_BROKEN = re.compile(rf"{UNKNOWN}|[,;:][,.;:!?]|[!?][,;:]")


class Rejection(StrEnum):
    EMPTY = "empty"
    MALFORMED = "malformed"
    SLUR = "slur"
    COPIED_LINE = "copied_line"
    COPIED_RUN = "copied_run"


def _runs(lines: Iterable[list[str]]) -> Iterator[int]:
    """A hash of every run of words, across line ends too. Hashes take a fraction of the memory."""
    words = [word for line in lines for word in line]
    return map(hash, zip(*(words[i:] for i in range(COPIED_RUN_WORDS)), strict=False))


class Screen:
    """Compares by words alone, so that new punctuation does not disguise a copy."""

    def __init__(self, training_verses: Iterable[Passage]) -> None:
        self._lines: set[str] = set()
        self._runs: set[int] = set()
        for verse in training_verses:
            lines = [bare_words(line) for line in verse.lines]
            self._lines.update(map("".join, lines))
            self._runs.update(_runs(lines))

    def rejection(self, snippet: Sequence[str]) -> Rejection | None:
        """Why these normalised lines may not be played, if there is a reason."""
        lines = [bare_words(line) for line in snippet]
        if not any(lines):
            return Rejection.EMPTY
        if len(lines) not in SNIPPET_LINES or not all(lines) or any(map(_BROKEN.search, snippet)):
            return Rejection.MALFORMED
        if any(map(has_slur, snippet)):
            return Rejection.SLUR
        if not self._lines.isdisjoint(map("".join, lines)):
            return Rejection.COPIED_LINE
        if not self._runs.isdisjoint(_runs(lines)):
            return Rejection.COPIED_RUN
        return None
