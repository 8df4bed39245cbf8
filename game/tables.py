"""What each web process knows of a study: its rules, its decks and their texts."""

import time
from collections.abc import Iterable
from itertools import chain, islice
from random import SystemRandom

from game.dealing import Dealer
from game.models import Snippet, Study
from game.rules import Author
from game.state import Card, RoundState
from game.stock import decks_of

_FRESH_SECONDS = 1.0  # so new stock, or a retired snippet, is noticed this soon
_AT_ONCE = 900  # ids in one query


class Cards(dict[int, Card]):
    def fetch(self, ids: Iterable[int]) -> None:
        missing = iter(set(ids).difference(self))
        columns = ("id", "text", "rhymes", "credit", "generator__name", "generator__description")
        while some := list(islice(missing, _AT_ONCE)):
            for pk, text, rhymes, credit, name, about in Snippet.objects.filter(
                pk__in=some
            ).values_list(*columns):
                self[pk] = Card(text.split("\n"), name, about if name else credit, rhymes)

    def __missing__(self, pk: int) -> Card:
        """One that was dealt earlier, and is out of the decks now."""
        self.fetch([pk])
        return self[pk]


class Table:
    def __init__(self, study: Study, earlier: "Table | None" = None) -> None:
        self.study, self.rules, self.checked = study, study.rules, time.monotonic()
        self.decks, self.dealer = decks_of(study), Dealer(SystemRandom())
        look = (study.lower_case, study.masking)
        same_look = earlier and look == (earlier.study.lower_case, earlier.study.masking)
        self.cards: Cards = earlier.cards if earlier and same_look else Cards()
        # All of them now, or the time that a deal takes would hint at its source.
        self.cards.fetch(chain(self.decks.real, *self.decks.generated))

    def truth(self, round_: RoundState) -> Author:
        if round_.snippet_id is None:
            return Author(round_.asked)
        return Author.GENERATED if self.cards[round_.snippet_id].generator else Author.REAL


tables: dict[int, Table] = {}


def table_for(study: Study) -> Table:
    """From a study that has just been read."""
    table = tables.get(study.pk)
    if table is None or table.study.stock_version != study.stock_version:
        table = tables[study.pk] = Table(study, table)
    table.study, table.checked = study, time.monotonic()
    return table


def recent_table(study_id: int) -> Table:
    table = tables.get(study_id)
    if table and time.monotonic() - table.checked < _FRESH_SECONDS:
        return table
    return table_for(Study.objects.get(pk=study_id))
