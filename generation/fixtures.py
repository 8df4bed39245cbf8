"""The files that the starter study ships as. Real verse is named by line number, never stored."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from commons.writing import write_whole
from generation.corpus import Corpus, Passage
from generation.errors import GenerationError
from generation.starter import tidy

FORMAT = "barsorbots-fixtures/1"


def sha256_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _write(path: Path, content: Mapping[str, Any]) -> None:
    text = json.dumps({"format": FORMAT, **content}, ensure_ascii=False, separators=(",", ":"))
    write_whole(path, text.replace('{"lines"', '\n{"lines"').encode() + b"\n")  # a snippet a line


def _read(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_bytes())
    if content.pop("format") != FORMAT:
        raise GenerationError(f"{path} is not in the format {FORMAT}.")
    return content


def _spans(passages: Iterable[Passage]) -> list[tuple[int, int]]:
    return [(passage.first_line, len(passage.lines)) for passage in passages]


def _passages(spans: Iterable[Sequence[int]], source: Sequence[str]) -> list[Passage]:
    return [
        Passage(first, [tidy(line) for line in source[first : first + n]]) for first, n in spans
    ]


@dataclass(frozen=True)
class Fixtures:
    """A fixtures folder. `source` is always the lines of the Gutenberg Poetry Corpus."""

    folder: Path

    @property
    def verses_file(self) -> Path:
        return self.folder / "verses.json"

    def checkpoint(self, generator: str) -> Path:
        return self.folder / "weights" / f"{generator}.safetensors"

    def _snippets_file(self, name: str) -> Path:
        return self.folder / "snippets" / f"{name}.json"

    def write_corpus(self, corpus: Corpus) -> None:
        _write(self.verses_file, {split: _spans(verses) for split, verses in vars(corpus).items()})

    def read_corpus(self, source: Sequence[str]) -> Corpus:
        splits = _read(self.verses_file).items()
        return Corpus(**{split: _passages(spans, source) for split, spans in splits})

    def write_real(self, snippets: Iterable[Passage], rejections: Mapping[str, int]) -> None:
        _write(self._snippets_file("real"), {"rejections": rejections, "spans": _spans(snippets)})

    def read_real(self, source: Sequence[str]) -> list[Passage]:
        return _passages(_read(self._snippets_file("real"))["spans"], source)

    def write_generated(self, generator: str, record: Mapping[str, Any]) -> None:
        _write(self._snippets_file(generator), record)

    def read_generated(self, generator: str) -> dict[str, Any]:
        """`checkpoint_sha256`, `decoding`, `rejections` and `snippets`."""
        return _read(self._snippets_file(generator))
