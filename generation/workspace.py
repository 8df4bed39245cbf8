"""Where corpora and checkpoints live, by name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from generation import gutenberg
from generation.config import BUILT_IN
from generation.corpus import Corpus
from generation.errors import GenerationError
from generation.fixtures import Fixtures, sha256_of
from generation.headers import read_header

STARTER = "starter"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,49}")


@dataclass(frozen=True)
class Workspace:
    folder: Path
    fixtures: Fixtures

    def corpus_file(self, name: str) -> Path:
        if name.lower() == STARTER:
            raise GenerationError(f"{STARTER!r} is the built-in corpus. Choose another name.")
        if not _NAME.fullmatch(name):
            raise GenerationError(
                f"A corpus cannot be called {name!r}. Use up to 50 letters, digits, - and _."
            )
        return self.folder / "corpora" / f"{name}.json"

    def store_corpus(self, name: str, corpus: Corpus, *, replace: bool) -> None:
        path = self.corpus_file(name)
        if path.exists() and not replace and Corpus.load(path) != corpus:
            raise GenerationError(
                f"There is a different corpus called {name!r}. Choose another name, or add "
                "--replace and train its generators again."
            )
        corpus.save(path)

    def _stored(self, name: str) -> Path:
        stored = {path.stem: path for path in (self.folder / "corpora").glob("*.json")}
        if name not in stored:
            names = ", ".join([STARTER, *sorted(stored)])
            raise GenerationError(f"There is no corpus {name!r}. Choose from: {names}.")
        return stored[name]

    def corpus(self, name: str) -> Corpus:
        return self._starter_corpus() if name == STARTER else Corpus.load(self._stored(name))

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
        return (
            self.fixtures.checkpoint(generator) if corpus == STARTER and not own.exists() else own
        )

    def checkpoints(
        self, name: str, generators: Sequence[str] | None, among: Sequence[str] = BUILT_IN
    ) -> dict[str, Path]:
        """These generators' checkpoints, or else all that there are."""
        if name != STARTER:
            self._stored(name)
        paths = {g: self.checkpoint(name, g) for g in generators or among}
        found = {generator: path for generator, path in paths.items() if path.exists()}
        if not found or (generators and len(found) < len(paths)):
            missing = [generator for generator in generators or () if generator not in found]
            raise GenerationError(
                f"{' and '.join(missing) or 'Each generator'} has yet to be trained on {name!r}. "
                f"Run: train --corpus {name}" + "".join(f" --generator {g}" for g in missing)
            )
        return found

    def trained(
        self,
        name: str,
        corpus: Corpus,
        generators: Sequence[str] | None,
        among: Sequence[str] = BUILT_IN,
    ) -> dict[str, Path]:
        """The same, if they have never seen the corpus's held-out lines."""
        found = self.checkpoints(name, generators, among)
        digest = corpus.held_out_digest
        for generator, path in found.items():
            if read_header(path)["training"].get("held_out", digest) != digest:
                raise GenerationError(
                    f"{generator} was trained on an earlier corpus called {name!r}, and may have "
                    f"seen lines that are now held out. "
                    f"Run: train --corpus {name} --generator {generator}"
                )
        return found
