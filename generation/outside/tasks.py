"""What an outside generator is asked for, and what each kind must be able to do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from generation.config import Truncation

_INSTRUCTION = (
    "Write one new text that could pass for another of these examples, on a subject of its own. "
    "Give it {lines} line(s) and about {words} words in all. "
    "Reply with the text alone.\n\n{examples}"
)


@dataclass(frozen=True)
class Settings:
    """All of these are stored with the snippets, so none may be a secret."""

    temperature: float = 1.0
    truncation: Truncation = field(default_factory=Truncation)
    prompt: str = ""  # may hold {examples}, {lines} and {words}
    max_tokens: int = 0  # or else as many as the examples suggest
    endpoint: str = ""
    key_variable: str = ""  # the name of the environment variable, never the key
    per_minute: int = 0


class Task(NamedTuple):
    seed: int
    sizes: list[int]  # the words in each line of one real text
    most_tokens: int
    examples: list[str]

    @property
    def lines(self) -> int:
        return len(self.sizes)

    def _filled(self, prompt: str) -> str:
        sized = prompt.replace("{lines}", str(self.lines)).replace("{words}", str(sum(self.sizes)))
        return sized.replace("{examples}", "\n\n".join(self.examples))

    def instruction(self, prompt: str) -> str:
        """For a chat model."""
        return self._filled(prompt or _INSTRUCTION)

    def opening(self, prompt: str) -> str:
        """For a model that continues a text."""
        return self._filled(prompt or "{examples}\n\n")


class Reply(NamedTuple):
    text: str
    finished: bool  # the model stopped by itself

    def lines(self, wanted: int) -> list[str]:
        """A finished reply whole. Of another, the lines asked for, or none if it was cut short."""
        parts = self.text.split("\n")
        whole = list(filter(None, map(str.strip, parts if self.finished else parts[:-1])))
        return whole if self.finished else whole[:wanted] * (len(whole) >= wanted)


class Author(Protocol):
    description: str  # for players
    checkpoint_sha256: str
    provenance: dict[str, str]  # whatever else says which model it was

    def write(self, tasks: Sequence[Task]) -> Iterable[Reply]: ...
