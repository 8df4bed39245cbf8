"""How well a conditioned network does as it is told, by the method of the paper's section 5.1."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean

from commons.progress import progress
from generation.conditions import Condition, condition_of
from generation.pronunciation import prepare_lines
from generation.sampling import Request, Sampler
from generation.text import UNKNOWN, WORD, normalise

TEMPERATURE = 0.8  # the original game's; the paper gives none for this table
# How many keys the paper tried. A corpus can have far more, most of which end only a line or two.
PAPER_KEYS = 430
_LINES_AT_ONCE = 50_000


@dataclass(frozen=True)
class Rhyming:
    keys: int
    accuracy: float  # the share of lines with the key that was asked for
    diversity: float
    new_words: float  # the share of those lines whose last word is not in the corpus


@dataclass(frozen=True)
class Control:
    lines: int
    all_keys: Rhyming
    commonest_keys: Rhyming
    length_difference: float  # in syllables, from the corpus's mean for the bucket asked for
    length_accuracy: float  # the share of lines in that bucket
    accuracy_by_key: dict[str, float]
    length_by_bucket: dict[int, float]


def _last_word(line: str) -> str:
    return "".join(WORD.findall(line)[-1:])


def _diversity(words_by_key: Iterable[Counter[str]]) -> float:
    """The entropy in nats of each key's rhyme words, averaged over the keys that have any."""
    entropies = [
        sum(n * math.log(words.total() / n) for n in words.values()) / words.total()
        for words in words_by_key
        if words
    ]
    return fmean(entropies or [0.0])


class Conditions:
    """Every rhyme key and length bucket of the training lines. Each pairing counts the same."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.rhyme_words: dict[str, list[str]] = defaultdict(list)
        self.lengths: dict[int, list[int]] = defaultdict(list)
        self._vocabulary: set[str] = set()
        for line in lines:
            words, condition = WORD.findall(line), condition_of(line)
            self._vocabulary.update(words)
            if condition.rhyme:
                self.rhyme_words[condition.rhyme].append(words[-1])
                self.lengths[condition.bucket].append(condition.length)
        self.keys = sorted(self.rhyme_words, key=lambda key: (-len(self.rhyme_words[key]), key))
        self.commonest_keys = self.keys[:PAPER_KEYS]
        self.mean_lengths = {bucket: fmean(self.lengths[bucket]) for bucket in sorted(self.lengths)}

    def real_diversity(self, keys: Sequence[str], per_pairing: int) -> float:
        """The corpus's own diversity, from no more lines a key than a network writes."""
        rng, most = Random(0), per_pairing * len(self.lengths)
        pools = map(self.rhyme_words.__getitem__, keys)
        return _diversity(Counter(rng.sample(words, min(len(words), most))) for words in pools)

    def _rhyming(self, hits: Sequence[Counter[str]], per_key: int) -> Rhyming:
        total = sum(words.total() for words in hits)
        new = sum(n for words in hits for word, n in words.items() if word not in self._vocabulary)
        return Rhyming(
            len(hits), total / per_key / len(hits), _diversity(hits), new / max(total, 1)
        )

    def _requests(self, key: str, per_pairing: int, seed: int) -> list[Request]:
        rng = Random(f"{seed}/{key}")
        # A network that counts syllables needs a number: one of the bucket's real lengths.
        return [
            Request(rng.getrandbits(48), TEMPERATURE, (Condition(key, length),))
            for bucket in self.mean_lengths
            for length in rng.choices(self.lengths[bucket], k=per_pairing)
        ]

    def measure(self, sampler: Sampler, per_pairing: int, seed: int) -> Control:
        """Write single lines and annotate them. None is left out; a malformed one is a miss."""
        keys, per_key = self.keys, per_pairing * len(self.lengths)
        rhymed: dict[str, Counter[str]] = {key: Counter() for key in keys}
        syllables: Counter[int] = Counter()
        in_bucket, step = 0, max(_LINES_AT_ONCE // per_key, 1)
        label = sampler.network.config.generator
        for start in progress(range(0, len(keys), step), label):
            some = keys[start : start + step]
            requests = [r for key in some for r in self._requests(key, per_pairing, seed)]
            lines = [normalise(line) for [line] in sampler.sample(requests)]
            prepare_lines(lines)
            for request, line in zip(requests, lines, strict=True):
                asked, got = request.template[0], condition_of(line)
                if got.rhyme == asked.rhyme and UNKNOWN not in line:
                    rhymed[asked.rhyme][_last_word(line)] += 1
                syllables[asked.bucket] += got.length
                in_bucket += got.bucket == asked.bucket

        total = per_key * len(keys)
        lengths = {b: syllables[b] / (per_pairing * len(keys)) for b in self.mean_lengths}
        return Control(
            lines=total,
            all_keys=self._rhyming([rhymed[key] for key in keys], per_key),
            commonest_keys=self._rhyming([rhymed[key] for key in self.commonest_keys], per_key),
            length_difference=fmean(lengths[b] - self.mean_lengths[b] for b in lengths),
            length_accuracy=in_bucket / total,
            accuracy_by_key={key: words.total() / per_key for key, words in rhymed.items()},
            length_by_bucket=lengths,
        )
