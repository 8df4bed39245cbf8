"""The cached decks that a study's rounds are dealt from."""

import logging
from random import SystemRandom

from django.core.cache import cache
from redis import RedisError

from game.dealing import Decks
from game.errors import NotFoundError
from game.models import Snippet, Study

_CACHE_SECONDS = 24 * 60 * 60  # since each change of stock leaves its old decks behind

logger = logging.getLogger(__name__)


def find_study(slug: str, *, drafts: bool = False) -> Study:
    if (study := Study.objects.filter(slug=slug).first()) and (drafts or not study.is_draft):
        return study
    raise NotFoundError("study")


def _read_decks(study: Study) -> Decks:
    columns = ("id", "generator_id", "matched_to_id", "copies")
    rows = study.snippets.filter(use=Snippet.Use.PLAY).values_list(*columns)
    # A generator without stock has an empty deck, which stops the deal instead of skewing it.
    generators = study.generators.order_by("id").values_list("id", flat=True)
    generated: dict[int, list[int]] = {generator: [] for generator in generators}
    matched: dict[int, list[int]] = {generator: [] for generator in generators}
    pool: list[int] = []
    for snippet, generator, matched_to, copies in rows:
        if generator:
            generated[generator] += [snippet] * copies
        else:
            matched.get(matched_to, pool).append(snippet)
    real = [snippet for deck in matched.values() for snippet in deck]
    for deck in (real, pool, *generated.values(), *matched.values()):
        SystemRandom().shuffle(deck)
    return Decks(real or pool, list(generated.values()), list(matched.values()))


def decks_of(study: Study) -> Decks:
    key = f"decks/2/{study.stock_version}"
    try:
        if (decks := cache.get(key)) is None:
            cache.set(key, decks := _read_decks(study), timeout=_CACHE_SECONDS)
    except RedisError as error:
        logger.warning("Dealing from the database, because Redis failed: %s", error)
        return _read_decks(study)
    return decks
