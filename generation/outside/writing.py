"""Snippets from an outside generator, asked for in the sizes that real texts have."""

import pkgutil
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from random import Random
from typing import Any

from commons.limits import LONGEST_TEXT
from generation.config import BUILT_IN
from generation.errors import GenerationError
from generation.harvesting import Generated, Harvest
from generation.outside.tasks import Author, Settings, Task
from generation.screening import Check, Rejection
from generation.text import UNKNOWN, normalise

# Loaded by name, because two of them are slow to import.
KINDS = {"ngram": "ngram:Ngram", "hf": "huggingface:HuggingFace", "openai": "endpoint:Endpoint"}
ANY_GENERATOR = f"{', '.join(BUILT_IN)}, ngram:N, hf:MODEL or openai:MODEL"
_EXAMPLES_SHOWN, _MOST_AT_ONCE = 5, 1024


def name_for(model: str) -> str:
    """ngram:3 is ngram-3, and hf:distilbert/distilgpt2 is distilgpt2."""
    kind, _, which = model.partition(":")
    return re.sub(
        r"\s+",
        "-",
        f"ngram-{which}" if kind == "ngram" else (which or kind).rstrip("/").split("/")[-1],
    ).lower()[:100]


class OutsideGenerator:
    """`examples` are real texts that no player will see. `screen` is what the real ones faced."""

    def __init__(
        self, model: str, examples: Sequence[str], screen: Check, settings: Settings
    ) -> None:
        self.kind, _, which = model.partition(":")
        if self.kind not in KINDS or not which:
            raise GenerationError(f"There is no generator {model!r}. Choose from: {ANY_GENERATOR}.")
        if not examples:
            raise GenerationError(f"{model} has no examples to learn from.")
        self._examples, self._screen, self._settings = examples, screen, settings
        self._author: Author = pkgutil.resolve_name(f"{__package__}.{KINDS[self.kind]}")(
            which, examples, settings
        )
        # Twice the longest example, at three bytes a token.
        self._most_tokens = (
            settings.max_tokens or 32 + 2 * max(len(text.encode()) for text in examples) // 3
        )
        chosen = asdict(settings) | asdict(settings.truncation) | {"truncation": None}
        decoding = {"model": model, "examples": len(examples)} | {
            k: v for k, v in chosen.items() if v
        }
        self.name, self.harvest = name_for(model), Harvest(decoding)

    def _task(self, rng: Random) -> Task:
        like = rng.choice(self._examples)
        shown = rng.sample(self._examples, min(_EXAMPLES_SHOWN, len(self._examples)))
        sizes = [len(line.split()) for line in like.split("\n")]
        return Task(rng.getrandbits(31), sizes, self._most_tokens, shown)

    def _rejection(self, lines: Sequence[str]) -> Rejection | None:
        text = "".join(lines)
        if not any(map(str.isalnum, text)):
            return Rejection.EMPTY
        if len(text) > LONGEST_TEXT or UNKNOWN in text or re.search("[\0\ud800-\udfff]", text):
            return Rejection.MALFORMED
        return self._screen(list(map(normalise, lines)))

    def write(self, count: int, seed: int) -> None:
        """Fill `harvest`, which keeps what was written even if this fails."""
        rng = Random(f"{self.name}/{seed}")
        self.harvest.decoding["seed"] = seed

        def samples(missing: int) -> Iterator[Generated]:
            tasks = [self._task(rng) for _ in range(min(missing, _MOST_AT_ONCE))]
            for task, reply in zip(tasks, self._author.write(tasks), strict=True):
                yield Generated(
                    reply.lines(task.lines), None, task.seed, self._settings.temperature
                )

        self.harvest.gather(self.name, count, samples, self._rejection)

    def as_record(self) -> dict[str, Any]:
        self.harvest.decoding |= self._author.provenance
        about = {"kind": self.kind, "description": self._author.description}
        return self.harvest.as_record(self._author.checkpoint_sha256) | about
