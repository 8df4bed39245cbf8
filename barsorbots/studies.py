"""Turn real and generated snippets into playable studies, the shipped starter among them."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

from barsorbots.storage import migrate_if_needed, set_up_lock, workspace
from game.models import Generator, Snippet, Study
from game.stock import store_study
from generation import gutenberg
from generation.config import GENERATORS, describe
from generation.corpus import Passage
from generation.fixtures import Fixtures
from generation.rhymes import mark_rhymes
from generation.workspace import STARTER

STARTER_DESCRIPTION = (
    "This set is not rap: the human bars are public-domain poems from Project Gutenberg. "
    "The bots are small neural networks that learned from other poems there."
)


def _snippet(study: Study, lines: list[str], **provenance: Any) -> Snippet:
    return Snippet(study=study, text="\n".join(lines), rhymes=mark_rhymes(lines), **provenance)


def install_study(
    study: Study, real: Iterable[tuple[list[str], str]], stocks: Mapping[str, Mapping[str, Any]]
) -> None:
    """Store real snippets with their credits, and each generator's stock with its provenance."""
    snippets = [_snippet(study, lines, credit=credit) for lines, credit in real]
    generators = []
    for name, stock in stocks.items():
        record = {field: value for field, value in stock.items() if field != "snippets"}
        generator = Generator(
            study=study, name=name, kind="lstm", description=describe(name), **record
        )
        generators.append(generator)
        snippets += [_snippet(study, generator=generator, **s) for s in stock["snippets"]]
    store_study(study, generators, snippets)


def credit_for(corpus: str, snippet: Passage) -> str:
    if corpus == STARTER:
        return gutenberg.credit(snippet.first_line, len(snippet.lines))
    title = snippet.title and f"\u201c{snippet.title}\u201d"
    return ", ".join(filter(None, (snippet.artist, title))) or "The writer is not named."


def install_starter(fixtures: Fixtures) -> None:
    study = Study(slug=STARTER, title="Old-school verse", description=STARTER_DESCRIPTION)
    real = [(s.lines, credit_for(STARTER, s)) for s in fixtures.read_real(gutenberg.read_lines())]
    install_study(study, real, {name: fixtures.read_generated(name) for name in GENERATORS})


def prepare_database() -> None:
    """Migrate, and install the starter study unless it is there. An installed one never changes."""
    migrate_if_needed()
    with set_up_lock():
        if not Study.objects.filter(slug=STARTER).exists():
            print("Setting up the starter study. This happens once.", file=sys.stderr)
            install_starter(workspace().fixtures)
