"""Where corpora and checkpoints live, by name."""

from dataclasses import dataclass
from pathlib import Path

from generation import gutenberg
from generation.corpus import Corpus
from generation.errors import GenerationError
from generation.fixtures import Fixtures, sha256_of

STARTER = "starter"


@dataclass(frozen=True)
class Workspace:
    folder: Path
    fixtures: Fixtures

    def corpus(self, name: str) -> Corpus:
        if name == STARTER:
            return self._starter_corpus()
        stored = {path.stem: path for path in (self.folder / "corpora").glob("*.json")}
        if name not in stored:
            names = ", ".join([STARTER, *sorted(stored)])
            raise GenerationError(f"There is no corpus {name!r}. Choose from: {names}.")
        return Corpus.load(stored[name])

    def _starter_corpus(self) -> Corpus:
        cached = self.folder / "cache" / f"starter-{sha256_of(self.fixtures.verses_file)[:12]}.json"
        if not cached.exists():
            self.fixtures.read_corpus(gutenberg.read_lines()).save(cached)
        return Corpus.load(cached)

    def own_checkpoint(self, corpus: str, generator: str) -> Path:
        """Where `train` writes."""
        return self.folder / "weights" / corpus / f"{generator}.safetensors"

    def checkpoint(self, corpus: str, generator: str) -> Path:
        """The user's own weights; for the starter, the shipped ones until there are any."""
        own = self.own_checkpoint(corpus, generator)
        if own.exists():
            return own
        if corpus == STARTER:
            return self.fixtures.checkpoint(generator)
        raise GenerationError(
            f"{generator} has not been trained on {corpus!r}. "
            f"Run: train --corpus {corpus} --generator {generator}"
        )
