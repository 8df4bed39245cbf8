"""A corpus: verses of normalised lines in three splits, and the snippets cut from them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from generation.errors import GenerationError
from generation.files import write_whole

FORMAT = "barsorbots-corpus/1"
SNIPPET_LINES = (3, 4)


class Passage(NamedTuple):
    """Consecutive lines: a whole verse, or a snippet of one."""

    first_line: int  # its number in the source
    lines: list[str]


@dataclass(frozen=True)
class Corpus:
    train: list[Passage]
    validation: list[Passage]  # decides when training stops
    test: list[Passage]  # no model sees it; real snippets come from here

    def thinned(self, verses: int) -> "Corpus":
        """The same corpus with at most this many training verses, spread evenly through it."""
        return replace(self, train=self.train[:: max(len(self.train) // verses, 1)][:verses])

    def save(self, path: Path) -> None:
        write_whole(path, json.dumps({"format": FORMAT, "splits": vars(self)}).encode())

    @classmethod
    def load(cls, path: Path) -> "Corpus":
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != FORMAT:
                raise ValueError(f"its format is {stored['format']}, not {FORMAT}")
            splits = stored["splits"].items()
            return cls(**{name: [Passage(*verse) for verse in verses] for name, verses in splits})
        except (ValueError, KeyError, TypeError) as error:
            raise GenerationError(f"{path} cannot be read as a corpus: {error}") from error


def cut_snippets(verses: Iterable[Passage], rng: Random) -> Iterator[Passage]:
    """Cut verses into snippets of three or four lines that start anywhere and never overlap.

    Real snippets, training examples and templates are all cut here. So models learn to start and
    stop in mid-sentence just as often as the real snippets do.
    """
    for first_line, lines in verses:
        size = rng.choice(SNIPPET_LINES)
        start = rng.randrange(min(size, max(len(lines) - size + 1, 1)))
        while start + size <= len(lines):
            yield Passage(first_line + start, lines[start : start + size])
            start, size = start + size, rng.choice(SNIPPET_LINES)
