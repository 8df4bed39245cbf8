"""Turn real and generated snippets into playable studies, the shipped starter among them."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from barsorbots.stocking import Stock
from barsorbots.storage import migrate_if_needed, set_up_lock, workspace
from game.models import Study
from generation import gutenberg
from generation.config import BUILT_IN, GENERATORS, describe
from generation.corpus import Passage
from generation.fixtures import Fixtures
from generation.workspace import STARTER

MOST_STOCK = 5000  # snippets that workers bring a generator to, unless it has a limit of its own
_UNMATCHED = UUID(int=0)  # the stock version that a migration leaves to ask for matching
STARTER_DESCRIPTION = (
    "This set is not rap: the human bars are public-domain poems from Project Gutenberg. "
    "The bots are small neural networks that learned from other poems there."
)


def add_harvest(stock: Stock, name: str, record: Mapping[str, Any], model: str) -> None:
    """A generator's snippets with their provenance, as `Harvest.as_record` gives them."""
    network = {"kind": "lstm", "description": describe(model)} if model in BUILT_IN else {}
    fields = {key: value for key, value in record.items() if key not in ("snippets", "rejections")}
    if network and name != model:
        fields["decoding"] = fields["decoding"] | {"model": model}
    generator = stock.generator(name, **network | fields)
    if (precision := fields["decoding"].get("precision")) != generator.decoding.get("precision"):
        generator.decoding["also_in"] = sorted({precision, *generator.decoding.get("also_in", ())})
    (rejections := Counter(generator.rejections)).update(record["rejections"])
    generator.rejections = dict(rejections)
    for snippet in map(dict, record["snippets"]):
        stock.add(name, "\n".join(snippet.pop("lines")), fresh=True, **snippet)


def install_study(
    study: Study, real: Iterable[Passage], harvests: Mapping[str, Mapping[str, Any]]
) -> None:
    stock = Stock(study)
    for snippet in real:
        stock.add("", "\n".join(snippet.lines), credit=_credit(study.corpus, snippet))
    for name, record in harvests.items():
        add_harvest(stock, name, record, model=name)
    stock.save()


def _credit(corpus: str, snippet: Passage) -> str:
    if corpus == STARTER:
        return gutenberg.credit(snippet.first_line, len(snippet.lines))
    title = snippet.title and f"\u201c{snippet.title}\u201d"
    return ", ".join(filter(None, (snippet.artist, title))) or "The writer is not named."


def install_starter(fixtures: Fixtures) -> None:
    study = Study(
        slug=STARTER, title="Old-school verse", description=STARTER_DESCRIPTION, corpus=STARTER
    )
    growth = {"corpus": STARTER, "most_stock": MOST_STOCK}
    real = fixtures.read_real(gutenberg.read_lines())
    install_study(
        study, real, {name: fixtures.read_generated(name) | growth for name in GENERATORS}
    )


def prepare_database() -> None:
    """Migrate, and install the starter study unless it is there."""
    migrate_if_needed()
    with set_up_lock():
        if not Study.objects.filter(slug=STARTER).exists():
            print("Setting up the starter study. This happens once.", file=sys.stderr)
            install_starter(workspace().fixtures)
        for study in Study.objects.filter(stock_version=_UNMATCHED):
            Stock(study).save()
