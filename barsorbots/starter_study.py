"""Turn the shipped fixtures into the playable starter study."""

import sys
from typing import Any

from barsorbots.storage import migrate_if_needed, set_up_lock, workspace
from game.models import Generator, Snippet, Study
from game.stock import store_study
from generation import gutenberg
from generation.config import GENERATORS, describe
from generation.fixtures import Fixtures
from generation.rhymes import mark_rhymes
from generation.workspace import STARTER


def _snippet(study: Study, lines: list[str], **provenance: Any) -> Snippet:
    return Snippet(study=study, text="\n".join(lines), rhymes=mark_rhymes(lines), **provenance)


def install_starter(fixtures: Fixtures) -> None:
    study = Study(
        slug=STARTER,
        title="Old-school verse",
        description="This set is not rap: the human bars are public-domain poems from Project "
        "Gutenberg. The bots are six small neural networks that learned from other poems there.",
    )
    snippets = [
        _snippet(study, lines, credit=gutenberg.credit(first_line, len(lines)))
        for first_line, lines in fixtures.read_real(gutenberg.read_lines())
    ]
    generators = []
    for name in GENERATORS:
        record = fixtures.read_generated(name)
        generated = record.pop("snippets")
        generator = Generator(
            study=study, name=name, kind="lstm", description=describe(name), **record
        )
        generators.append(generator)
        snippets += [_snippet(study, generator=generator, **snippet) for snippet in generated]
    store_study(study, generators, snippets)


def prepare_database() -> None:
    """Migrate, and install the starter study unless it is there. An installed one never changes."""
    migrate_if_needed()
    with set_up_lock():
        if not Study.objects.filter(slug=STARTER).exists():
            print("Setting up the starter study. This happens once.", file=sys.stderr)
            install_starter(workspace().fixtures)
