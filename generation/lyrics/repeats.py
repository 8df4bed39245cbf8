"""Drop what has been seen already: choruses, reused verses, and other transcriptions of a song."""

import functools
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from generation.corpus import Passage, without_lines
from generation.lyrics.songs import Song
from generation.text import bare_words

# Two typists disagree on about one word in ten, so copies are found by their shared runs of words.
_RUN_WORDS = 6  # long enough that stock phrases seldom match
_ONE_RUN_IN = 5  # only some runs are remembered, always the same ones, to save memory
_SAME_SONG, _SAME_VERSE = 0.5, 0.4  # the shares of runs seen before
_FEWEST_SHARED_RUNS = 2

Words = tuple[int, ...]


@functools.cache
def _word_id(word: str) -> int:
    """Python's own hash of a string differs from run to run, and so would the corpus."""
    return zlib.crc32((word[:-1] if word.endswith("ing") else word).encode())


def _runs(lines: Sequence[Words]) -> set[int]:
    words = [word for line in lines for word in line]
    runs = map(hash, zip(*(words[i:] for i in range(_RUN_WORDS)), strict=False))
    return {run for run in runs if not run % _ONE_RUN_IN}


def _choruses(lines: Sequence[Words], sung: set[Words]) -> Iterator[int]:
    """Lines that the song has had before. One alone in a verse is a turn of phrase, and stays."""
    again = []
    for line in lines:
        again.append(line in sung)
        sung.add(line)
    for repeated, group in groupby(range(len(lines)), key=again.__getitem__):
        if repeated and len(numbers := list(group)) >= min(2, len(lines)):
            yield from numbers


class Repeats:
    def __init__(self) -> None:
        self._seen: set[int] = set()  # runs of words, and whole verses
        self.dropped: Counter[str] = Counter()  # lines, by reason

    def _mostly_seen(self, runs: set[int], share: float) -> bool:
        return len(runs & self._seen) >= max(share * len(runs), _FEWEST_SHARED_RUNS)

    def new_verses(self, song: Song) -> list[Passage]:
        """What is left of a song. Nothing, if it is a duplicate."""
        pieces: list[tuple[Passage, set[int], int]] = []
        sung: set[Words] = set()
        for verse in song.verses:
            lines = [tuple(map(_word_id, bare_words(line))) for line in verse.lines]
            for piece in without_lines(verse, list(_choruses(lines, sung))):
                words = lines[piece.first_line - verse.first_line :][: len(piece.lines)]
                pieces.append((piece, _runs(words), hash(tuple(words))))

        all_runs = set[int]().union(*(runs for _, runs, _ in pieces))
        if self._seen.issuperset(whole for *_, whole in pieces) or (
            not song.is_collection and self._mostly_seen(all_runs, _SAME_SONG)
        ):
            self.dropped["duplicate song"] += song.size
            return []
        self.dropped["repeated chorus"] += song.size - sum(len(p.lines) for p, *_ in pieces)
        kept = []
        for piece, runs, whole in pieces:
            if whole in self._seen or self._mostly_seen(runs, _SAME_VERSE):
                self.dropped["verse seen before"] += len(piece.lines)
            else:
                kept.append(piece)
                self._seen.update(runs, [whole])
        return kept
