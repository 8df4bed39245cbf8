"""Word vectors from a GloVe text file, to start a network's word embeddings from."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from generation.errors import GenerationError

if TYPE_CHECKING:
    from generation.next_line.networks import NextLineNetwork

_MOST_DIMENSIONS = 1024


@dataclass(frozen=True)
class WordVectors:
    words: list[str]
    vectors: NDArray[np.float32]  # [words, size]

    @classmethod
    def read(cls, path: Path, wanted: Collection[str]) -> "WordVectors":
        """Each line is a word and its numbers. The first entry for a word, in any case, is used."""
        found: dict[str, list[float]] = {}
        size = 0
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            for number, line in enumerate(file, 1):
                word, *rest = line.split(maxsplit=1) or [""]
                if not rest or (word := word.lower()) not in wanted or word in found:
                    continue
                values = rest[0].split()
                try:
                    vector = list(map(float, values))
                except ValueError:
                    if len(values) > size > 0:  # the largest GloVe file has words with spaces
                        continue
                    raise GenerationError(
                        f"Line {number:,} of {path} is not a word and its numbers."
                    ) from None
                if number == 1 and word.isdigit() and len(vector) == 1:
                    continue  # word2vec's line of counts
                size = size or len(vector)
                if len(vector) != size or not np.isfinite(vector).all():
                    raise GenerationError(f"Line {number:,} of {path} lacks {size} finite numbers.")
                found[word] = vector
        if not found:
            raise GenerationError(
                f"{path} has no word of the corpus. It must be GloVe's plain text, unzipped: "
                "on each line a word, and then its numbers, with spaces between."
            )
        if size > _MOST_DIMENSIONS:
            raise GenerationError(f"Vectors may have {_MOST_DIMENSIONS:,} numbers, not {size:,}.")
        return cls(list(found), np.array(list(found.values()), np.float32))

    @property
    def digest(self) -> str:
        return hashlib.sha256(" ".join(self.words).encode() + self.vectors.tobytes()).hexdigest()

    def copy_into(self, network: "NextLineNetwork") -> None:
        table = network.words.weight.detach().numpy()
        for word, vector in zip(self.words, self.vectors, strict=True):
            if word in network.vocabulary:
                table[network.vocabulary.id_of(word)] = vector
