"""The baseline: a word n-gram model, smoothed by absolute discounting."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from random import Random

from generation.errors import GenerationError
from generation.outside.tasks import Reply, Settings, Task

_DISCOUNT, _LINE_END, _START = 0.75, "\n", ""
_HIGHEST_ORDER = 6

Context = tuple[str, ...]


class Ngram:
    def __init__(self, order: str, examples: Sequence[str], settings: Settings) -> None:
        if order not in map(str, range(1, _HIGHEST_ORDER + 1)):
            raise GenerationError(
                f"An n-gram's order is from 1 to {_HIGHEST_ORDER}, as in ngram:3."
            )
        if settings.truncation.top_k or settings.truncation.top_p:
            raise GenerationError("The n-gram baseline takes no --top-k or --top-p.")
        self._start, self._power = (_START,) * (int(order) - 1), 1 / settings.temperature
        self.description = (
            f"It picks each word by counting what followed the last {len(self._start)}."
        )
        self.checkpoint_sha256 = hashlib.sha256(json.dumps([order, *examples]).encode()).hexdigest()
        self.provenance: dict[str, str] = {}
        self._counts: dict[Context, Counter[str]] = defaultdict(Counter)
        self._tables: dict[Context, tuple[list[str | None], list[float]]] = {}
        for text in examples:
            context = self._start
            for word in (word for line in text.split("\n") for word in (*line.split(), _LINE_END)):
                for start in range(len(context) + 1):
                    self._counts[context[start:]][word] += 1
                context = (*context, word)[1:]

    def _table(self, context: Context) -> tuple[list[str | None], list[float]]:
        """The words that followed, and None for the share that is left to a shorter context."""
        if context not in self._tables:
            counts, discount = self._counts[context], _DISCOUNT * bool(context)
            weights = [(count - discount) ** self._power for count in counts.values()]
            held_back = discount * len(counts) / counts.total()
            weights.append(sum(weights) * held_back / (1 - held_back))
            self._tables[context] = [*counts, None], list(accumulate(weights))
        return self._tables[context]

    def _next(self, context: Context, rng: Random) -> str:
        if context in self._counts:
            words, weights = self._table(context)
            if word := rng.choices(words, cum_weights=weights)[0]:
                return word
        return self._next(context[1:], rng)

    def write(self, tasks: Sequence[Task]) -> Iterator[Reply]:
        for task in tasks:
            rng, context, words = Random(task.seed), self._start, list[str]()
            while len(words) < task.most_tokens and not Reply(" ".join(words), False).lines(
                task.lines
            ):
                words.append(self._next(context, rng))
                context = (*context, words[-1])[1:]
            yield Reply(" ".join(words), finished=False)
