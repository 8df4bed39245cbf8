"""A corpus: verses of normalised lines in three splits, and the snippets cut from them."""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

from commons.writing import write_whole
from generation.errors import GenerationError
from generation.pronunciation import prepare_lines

FORMAT = "barsorbots-corpus/2"
_READABLE = ("barsorbots-corpus/1", FORMAT)  # 2 added each verse's artist and title
SNIPPET_LINES = (3, 4)


class Passage(NamedTuple):
    """Consecutive lines: a whole verse, or a snippet of one."""

    first_line: int  # its number in the source
    lines: list[str]
    artist: str = ""
    title: str = ""


@dataclass(frozen=True)
class Corpus:
    train: list[Passage]
    validation: list[Passage]  # decides when training stops
    test: list[Passage]  # no model sees it; real snippets come from here

    @property
    def held_out_digest(self) -> str:
        """Weights are free of the held-out lines only if training held out these very ones."""
        lines = [verse.lines for verse in self.validation + self.test]
        return hashlib.sha256(json.dumps(lines).encode()).hexdigest()

    def prepare_sounds(self) -> None:
        """Pronounce the whole vocabulary at once, before lines are measured one by one."""
        verses = self.train + self.validation + self.test
        prepare_lines(line for verse in verses for line in verse.lines)

    def thinned(self, verses: int) -> "Corpus":
        """The same corpus with at most this many training verses, spread evenly through it."""
        return replace(self, train=self.train[:: max(len(self.train) // verses, 1)][:verses])

    def save(self, path: Path) -> None:
        write_whole(path, json.dumps({"format": FORMAT, "splits": vars(self)}).encode())

    @classmethod
    def load(cls, path: Path) -> "Corpus":
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] not in _READABLE:
                raise ValueError(f"its format is {stored['format']}, not {FORMAT}")
            splits = stored["splits"].items()
            return cls(**{name: [Passage(*verse) for verse in verses] for name, verses in splits})
        except (ValueError, KeyError, TypeError) as error:
            raise GenerationError(f"{path} cannot be read as a corpus: {error}") from error


def without_lines(verse: Passage, numbers: Collection[int]) -> Iterator[Passage]:
    """The pieces that are left. Lines that were not neighbours never become neighbours."""
    for start, end in pairwise([-1, *sorted(numbers), len(verse.lines)]):
        if lines := verse.lines[start + 1 : end]:
            yield verse._replace(first_line=verse.first_line + start + 1, lines=lines)


def cut_snippets(verses: Iterable[Passage], rng: Random) -> Iterator[Passage]:
    """Cut verses into snippets of three or four lines that start anywhere and never overlap.

    Real snippets, training examples and templates are all cut here. So models learn to start and
    stop in mid-sentence just as often as the real snippets do.
    """
    for first_line, lines, artist, title in verses:
        size = rng.choice(SNIPPET_LINES)
        start = rng.randrange(min(size, max(len(lines) - size + 1, 1)))
        while start + size <= len(lines):
            yield Passage(first_line + start, lines[start : start + size], artist, title)
            start, size = start + size, rng.choice(SNIPPET_LINES)
