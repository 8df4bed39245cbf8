"""What a next-line network trains on, and its loss on verse that it has not seen."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from random import Random

import numpy as np
import torch

from generation.batches import Ids, Row, group_rows
from generation.config import BASELINES, Config
from generation.corpus import Corpus, Passage
from generation.next_line.glove import WordVectors
from generation.next_line.lexicon import LINE_END, UNKNOWN_WORD, WORD_END, Lexicon
from generation.next_line.networks import NextLineNetwork, build_network
from generation.next_line.steps import MOST_LINES, Column, Script


@dataclass(frozen=True)
class Loss:
    """Means, in nats."""

    per_symbol: float  # a phoneme or a boundary; for the word LSTM, a word or a line end
    per_word: float  # with its spelling, over known words and line ends, so that all compare


class Verses:
    """A split, encoded for one network."""

    def __init__(self, verses: Sequence[Passage], network: NextLineNetwork) -> None:
        lines = [line for verse in verses for line in verse.lines]
        self.script = Script(lines, network.vocabulary, phonemes=network.reads_phonemes)
        self._sizes = [len(verse.lines) for verse in verses]
        self._places = np.concatenate(list(map(np.arange, self._sizes)))

    def cut(self, rng: Random) -> Iterator[Row]:
        """Every line once. Half of the verses have a first cut at any line, as snippets do."""
        for first, size in zip(accumulate(self._sizes, initial=0), self._sizes, strict=False):
            offset = rng.choice((MOST_LINES, rng.randrange(1, MOST_LINES)))
            for start, end in pairwise([0, *range(offset, size, MOST_LINES), size]):
                yield first + start, end - start

    def grid(self, rows: Sequence[Row]) -> Ids:
        return self.script.rows(rows, self._places)

    @torch.no_grad()
    def loss(self, network: NextLineNetwork) -> Loss:
        network.eval()
        totals = np.zeros(4)
        for rows in group_rows(self.script.starts, list(self.cut(Random(0))), 64, Random(0)):
            grid = self.grid(rows)
            symbols, spellings, _ = (cost.cpu().numpy() for cost in network.costs(grid))
            targets = grid[..., Column.NEXT_SYMBOL]
            known = grid[..., Column.NEXT_WORD] != UNKNOWN_WORD
            ends = np.isin(targets, (WORD_END, LINE_END)) & known
            nats = (symbols.sum(), (symbols + spellings)[known].sum())
            totals += (*nats, np.count_nonzero(targets), ends.sum())
        return Loss(*(totals[:2] / totals[2:]).tolist())


class NextLineCourse:
    def __init__(self, corpus: Corpus, config: Config, vectors: WordVectors | None) -> None:
        lines = [line for verse in corpus.train for line in verse.lines]
        self.network = build_network(config, lexicon := Lexicon.learn(lines, config.min_count))
        if not vectors and config.scale not in BASELINES:
            from generation.next_line.neighbours import learn_vectors  # slow to import

            vectors = learn_vectors(lines, lexicon, config.embedding_size)
        if vectors:
            vectors.copy_into(self.network)
        self._train = Verses(corpus.train, self.network)
        self.network.start_from_frequencies(self._train.script.steps)
        self._validation = Verses(corpus.validation, self.network)
        self.epochs, self._most_rows = config.plan(len(list(self._train.cut(Random(0)))))

    def groups(self, rng: Random) -> list[list[Row]]:
        rows = list(self._train.cut(rng))
        rows = rng.sample(rows, min(len(rows), self._most_rows))
        return group_rows(self._train.script.starts, rows, self.network.config.batch_size, rng)

    def batch(self, rows: Sequence[Row]) -> Ids:
        return self._train.grid(rows)

    def validation_bits(self) -> float:
        return self._validation.loss(self.network).per_symbol / math.log(2)
