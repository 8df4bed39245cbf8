"""What every generator gives, whatever its kind: snippets, their provenance, and its rejections."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from tqdm import tqdm

from generation.conditions import Condition
from generation.errors import GenerationError
from generation.screening import Check, Rejection

_MOST_REJECTIONS_PER_SNIPPET, _REJECTIONS_ALWAYS_ALLOWED = 10, 100


@dataclass(frozen=True)
class Generated:
    lines: list[str]
    template: Sequence[Condition] | None
    seed: int
    temperature: float

    def as_record(self) -> dict[str, Any]:
        template = [
            {name: value for name, value in asdict(line).items() if name != "sound" or value}
            for line in self.template or ()
        ]
        return vars(self) | {"template": template or None}


def describe_rejections(rejections: dict[str, int]) -> str:
    return ", ".join(f"{n} {why.replace('_', ' ')}" for why, n in rejections.items() if n) or "none"


@dataclass
class Harvest:
    decoding: dict[str, Any]  # with the weights, all that it takes to write these again
    snippets: list[Generated] = field(default_factory=list)
    rejections: dict[str, int] = field(default_factory=lambda: dict.fromkeys(Rejection, 0))

    def gather(
        self,
        name: str,
        count: int,
        write: Callable[[int], Iterable[Generated]],
        rejection: Check,
    ) -> None:
        """Keep the first `count` samples that pass. Nothing is chosen for its quality.

        `write` is told how many are missing, and may give more or fewer.
        """
        with tqdm(desc=name, total=count, delay=2, leave=False) as bar:
            while missing := count - len(self.snippets):
                for sample in write(missing):
                    if why := rejection(sample.lines):
                        self.rejections[why] += 1
                        self._check_patience(name)
                        continue
                    self.snippets.append(sample)
                    bar.update()
                    if len(self.snippets) == count:
                        return

    def _check_patience(self, name: str) -> None:
        patience = _REJECTIONS_ALWAYS_ALLOWED + _MOST_REJECTIONS_PER_SNIPPET * len(self.snippets)
        if sum(self.rejections.values()) > patience:
            raise GenerationError(
                f"Nearly all that {name} writes is rejected "
                f"({describe_rejections(self.rejections)}). "
                "Change the temperature, or the model."
            )

    def as_record(self, checkpoint_sha256: str) -> dict[str, Any]:
        return {
            "checkpoint_sha256": checkpoint_sha256,
            "decoding": self.decoding,
            "rejections": self.rejections,
            "snippets": [snippet.as_record() for snippet in self.snippets],
        }
