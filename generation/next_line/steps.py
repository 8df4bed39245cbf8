"""Lines as the steps that a next-line network reads: one row of numbers for each symbol.

A line of two words is read as `<l> p p <w> p p p <w>`, and each step predicts the next symbol.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain

import numpy as np

from generation.batches import Ids, Row, ranges
from generation.next_line.lexicon import (
    LINE_END,
    NO_WORD,
    PADDING,
    START,
    SYMBOL_IDS,
    WORD_END,
    Lexicon,
)
from generation.pronunciation import pronounce
from generation.rhymes import rhyme_of
from generation.text import WORD

MOST_LINES = 8  # read together: about the paper's 250 phonemes
CHUNK = 4  # lines
ENDING_SLOTS, ENDINGS = 4, 2  # sounds from each of so many earlier lines
# What may stand after a word. Quotation marks and brackets are left out.
MARKS = (" ", ", ", ". ", "! ", "? ", "; ", ": ", "\u2014", "-", "... ")
_MARK_IDS = {mark.strip(): index for index, mark in enumerate(MARKS)}
_NOT_A_MARK = re.compile(r"""[\s"'()\[\]]""")


class Column(IntEnum):
    # Known when the step is taken.
    SYMBOL = 0
    WORD = 1  # the last one that is finished
    WORD_NUMBER = 2  # in the line
    PHONEME_NUMBER = 3  # in the word, from 1; 0 at a boundary
    # Not known yet: what is predicted, and what the leaky variant is told.
    NEXT_SYMBOL = 4
    NEXT_WORD = 5  # the one being written
    IN_LAST_WORD = 6
    MARK_BEFORE = 7  # the word that a <w> ends
    MARK_AFTER = 8
    # Known, and the same for a whole line.
    LINE = 9
    CHUNK = 10
    ENDINGS = 11


WIDTH = Column.ENDINGS + ENDINGS * ENDING_SLOTS


def ending_of(word: str) -> list[int]:
    """The first three sounds of a word's rhyme, and its last."""
    sounds = rhyme_of(pronounce(word))
    slots = (*(*sounds, "", "", "")[: ENDING_SLOTS - 1], "".join(sounds[-1:]))
    return [SYMBOL_IDS.get(sound) or SYMBOL_IDS.get(f"{sound}1", PADDING) for sound in slots]


def punctuated(words: Sequence[str], marks: Sequence[int]) -> str:
    return "".join(word + MARKS[mark] for word, mark in zip(words, marks, strict=True)).rstrip()


class Script:
    """Normalised lines, encoded once. A word network's script has the boundaries alone."""

    def __init__(self, lines: Sequence[str], lexicon: Lexicon, *, phonemes: bool) -> None:
        # Each line is its words and then "", which stands for its end.
        units = [[*WORD.findall(line), ""] for line in lines]
        kinds = {word: index for index, word in enumerate(dict.fromkeys(chain([""], *units)))}
        spellings = [
            [*map(SYMBOL_IDS.__getitem__, lexicon.sound_of(word) if phonemes else ()), WORD_END]
            if word
            else [LINE_END]
            for word in kinds
        ]
        kind_sizes = np.array(list(map(len, spellings)))
        kind = np.fromiter(map(kinds.__getitem__, chain(*units)), np.int32)
        counts = np.fromiter(map(len, units), np.int64)
        words = np.array([lexicon.id_of(word) if word else NO_WORD for word in kinds])[kind]
        number = ranges(np.zeros_like(counts), counts)
        gaps = chain(*([*WORD.split(line)[1:], ""] for line in lines))
        marks = np.array([_MARK_IDS.get(_NOT_A_MARK.sub("", gap), 0) for gap in gaps], np.int32)

        sizes = kind_sizes[kind]
        unit = np.repeat(np.arange(len(kind), dtype=np.int32), sizes)  # that each step predicts
        symbols = np.fromiter(chain(*spellings), np.int32)
        targets = symbols[ranges((kind_sizes.cumsum() - kind_sizes)[kind], sizes)]
        self.steps = steps = np.empty((len(unit), Column.LINE), np.uint16)
        steps[:, Column.SYMBOL] = np.roll(targets, 1)
        steps[:, Column.WORD] = np.roll(words, 1)[unit]
        steps[:, Column.WORD_NUMBER] = number[unit]
        steps[:, Column.PHONEME_NUMBER] = ranges(np.zeros_like(sizes), sizes)
        steps[:, Column.NEXT_SYMBOL] = targets
        steps[:, Column.NEXT_WORD] = words[unit]
        # Of the symbol that is read, which belongs to the unit that the step before predicted.
        steps[:, Column.IN_LAST_WORD] = np.roll(np.roll(kind == 0, -1)[unit], 1)
        steps[:, Column.MARK_BEFORE] = np.roll(marks, 2)[unit]
        steps[:, Column.MARK_AFTER] = np.roll(marks, 1)[unit]

        self.starts = np.concatenate([[0], sizes.cumsum()[counts.cumsum() - 1]])
        self._last_words = words[counts.cumsum() - 2] * (counts > 1)
        last_kinds = kind[counts.cumsum() - 2] * (counts > 1)
        self._endings = np.array(list(map(ending_of, kinds)), np.uint8)[last_kinds]

    def openings(self, numbers: Ids, before: Ids, chunks: Ids) -> Ids:
        """The first step of lines that have so many lines `before` them in their rows."""
        steps = np.zeros((len(numbers), WIDTH), np.int32)
        steps[:, Column.SYMBOL] = np.where(before, LINE_END, START)
        steps[:, Column.WORD] = self._last_words[numbers - 1] * (before > 0)
        steps[:, Column.LINE], steps[:, Column.CHUNK] = before, chunks % CHUNK
        for back in range(1, ENDINGS + 1):
            at = Column.ENDINGS + (back - 1) * ENDING_SLOTS
            endings = self._endings.take(numbers - back, axis=0, mode="clip")
            steps[:, at : at + ENDING_SLOTS] = endings * (before >= back)[:, None]
        return steps

    def grid(self, numbers: Ids, openings: Ids, lines_in_rows: Ids) -> Ids:
        """These lines, each after its opening, joined into padded rows: [rows, time, WIDTH]"""
        sizes = self.starts[numbers + 1] - self.starts[numbers]
        steps = np.repeat(openings, sizes, axis=0)
        steps[:, : Column.LINE] = self.steps[ranges(self.starts[numbers], sizes)]
        steps[sizes.cumsum() - sizes, Column.SYMBOL] = openings[:, Column.SYMBOL]
        # Until a line has a word of its own, the last finished one is its opening's.
        earlier = np.repeat(openings[:, Column.WORD], sizes)
        steps[:, Column.WORD] += earlier * (steps[:, Column.WORD_NUMBER] == 0)
        lengths = np.add.reduceat(sizes, lines_in_rows.cumsum() - lines_in_rows)
        grid = np.zeros((len(lengths), lengths.max(), WIDTH), np.int32)
        grid[np.arange(lengths.max()) < lengths[:, None]] = steps
        return grid

    def rows(self, rows: Sequence[Row], places: Ids) -> Ids:
        """Runs of consecutive lines. `places` has each line's number within its verse."""
        first, count = np.array(rows).T
        numbers, before = ranges(first, count), ranges(np.zeros_like(first), count)
        return self.grid(numbers, self.openings(numbers, before, places[numbers]), count)
