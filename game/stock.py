"""A study's snippets: storing them, and the cached decks that rounds are dealt from."""

import logging
from collections import defaultdict
from collections.abc import Sequence

from django.core.cache import cache
from django.db import transaction
from redis import RedisError

from game.dealing import Decks
from game.errors import NotFoundError
from game.models import Generator, Snippet, Study

logger = logging.getLogger(__name__)


def find_study(slug: str) -> Study:
    if study := Study.objects.filter(slug=slug).first():
        return study
    raise NotFoundError("study")


@transaction.atomic
def store_study(study: Study, generators: Sequence[Generator], snippets: Sequence[Snippet]) -> None:
    """Save a new study with all of its stock, or none of it."""
    study.save()
    Generator.objects.bulk_create(generators)
    Snippet.objects.bulk_create(snippets, batch_size=1000)


def _read_decks(study: Study) -> Decks:
    by_generator: dict[int | None, list[int]] = defaultdict(list)
    for generator, snippet in study.snippets.values_list("generator_id", "id"):
        by_generator[generator].append(snippet)
    # A generator without stock has an empty deck, which stops the deal instead of skewing it.
    generators = study.generators.values_list("id", flat=True)
    return Decks(by_generator[None], [by_generator[generator] for generator in generators])


def decks_of(study: Study) -> Decks:
    key = f"decks/{study.stock_version}"
    try:
        if (decks := cache.get(key)) is None:
            cache.set(key, decks := _read_decks(study), timeout=None)
    except RedisError as error:
        logger.warning("Dealing from the database, because Redis failed: %s", error)
        return _read_decks(study)
    return decks
