"""What a network trains on: the encoded corpus, and the rows of each epoch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from random import Random

from generation.batches import Batch, Row, group_rows
from generation.conditions import Condition, condition_of, template_of
from generation.config import Config
from generation.corpus import Corpus, Passage, cut_snippets
from generation.cues import Cues
from generation.encoding import EncodedLines, Example
from generation.evaluation import HeldOut
from generation.networks import build_network
from generation.practice import drills
from generation.vocabulary import Vocabulary

_SOUNDS_WITHHELD = 0.3  # so that the network also learns to rhyme on a key alone
_EPOCHS_OF_DRILLS = 4  # made once; later epochs draw from the same ones


class Lessons:
    def __init__(self, verses: Sequence[Passage], cues: Cues) -> None:
        self.config = config = cues.config
        firsts = accumulate((len(verse.lines) for verse in verses), initial=0)
        self._verses = [Passage(n, verse.lines) for n, verse in zip(firsts, verses, strict=False)]
        snippets = sum(1 for _ in cut_snippets(verses, Random(0)))
        self.epochs, self._most_snippets = config.plan(snippets)

        lines = [line for verse in verses for line in verse.lines]
        self._drills_per_epoch = round(config.practice * min(snippets, self._most_snippets))
        count = self._drills_per_epoch * _EPOCHS_OF_DRILLS
        extra = drills(lines, config, count) if count else ()
        self.lines = EncodedLines(chain(self._examples(), extra), cues)
        self._drills = range(len(lines), len(self.lines.conditions))

    def _examples(self) -> Iterator[Example]:
        rng = Random(self.config.seed)
        for verse in self._verses:
            if self.config.spelled_rhyme:
                template = [
                    replace(condition, sound="") if rng.random() < _SOUNDS_WITHHELD else condition
                    for condition in template_of(verse.lines)
                ]
            elif self.config.conditioned:
                template = list(map(condition_of, verse.lines))
            else:
                template = [Condition("", 0)] * len(verse.lines)
            yield from map(Example, verse.lines, template)

    def batches(self, rng: Random) -> list[list[Row]]:
        """One epoch. Verses are cut afresh, so that a line does not always open its snippet."""
        rows = [(cut.first_line, len(cut.lines)) for cut in cut_snippets(self._verses, rng)]
        rows = rng.sample(rows, min(len(rows), self._most_snippets))
        picked = rng.sample(self._drills, min(self._drills_per_epoch, len(self._drills)))
        rows += [(line, 1) for line in picked]
        return group_rows(self.lines.starts, rows, self.config.batch_size, rng)


class SnippetCourse:
    """A new network, with all that the training loop needs for it."""

    def __init__(self, corpus: Corpus, config: Config) -> None:
        lines = [line for verse in corpus.train for line in verse.lines]
        self.network = build_network(config, Vocabulary.learn(lines, config))
        self._lessons = Lessons(corpus.train, self.network.cues)
        self.epochs, self.groups = self._lessons.epochs, self._lessons.batches
        snippets = [snippet.lines for snippet in cut_snippets(corpus.validation, Random(0))]
        self._validation = HeldOut(snippets, self.network.cues)

    def batch(self, rows: Sequence[Row]) -> Batch:
        return Batch.of(self._lessons.lines, rows)

    def validation_bits(self) -> float:
        return self._validation.bits_per_character(self.network)
