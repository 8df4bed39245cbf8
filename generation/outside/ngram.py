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
_HIGHEST_ORDER, _TRIES = 6, 200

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
        if self._start:  # so that a line ends only on a word that has ended one
            del self._counts[()][_LINE_END]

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

    def _line(self, context: Context, size: int, rng: Random) -> list[str]:
        """Of about this many words. Unguided, it ends lines far less evenly than people do."""
        tries = []
        for _ in range(_TRIES):
            words = list(context)
            while len(words) <= len(context) + 2 * size and (
                len(words) == len(context) or words[-1] != _LINE_END
            ):
                words.append(self._next(tuple(words[len(words) - len(context) :]), rng))
            tries.append(line := [word for word in words[len(context) :] if word != _LINE_END])
            if abs(len(line) - size) <= size // 10:
                break
        return min(tries, key=lambda line: abs(len(line) - size) if line else 2 * size)

    def write(self, tasks: Sequence[Task]) -> Iterator[Reply]:
        for task in tasks:
            rng, words = Random(task.seed), list(self._start)
            for size in task.sizes:
                context = tuple(words[len(words) - len(self._start) :])
                words += [*self._line(context, size, rng), _LINE_END]
            yield Reply(" ".join(words), finished=True)
