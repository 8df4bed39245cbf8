"""Choose the next snippet, without bias. The random source is passed in."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Decks:
    """A study's snippet ids, shuffled."""

    real: Sequence[int]
    generated: Sequence[Sequence[int]]  # one deck for each generator
    # For each, the real snippets that are shaped like its own.
    matched: Sequence[Sequence[int]] = ()

    @property
    def can_deal(self) -> bool:
        return bool(self.real and self.generated and all(self.generated))


class Dealer:
    """Goes round each deck, so that every snippet is dealt before any comes up again."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._next: dict[int, int] = {}  # the place in each deck

    def _find_unseen(self, pile: int, deck: Sequence[int], seen: Set[int | None]) -> int | None:
        if (start := self._next.get(pile)) is None:
            start = self._next[pile] = self._rng.getrandbits(48)
        for at in range(start, start + (size := len(deck))):
            if deck[at % size] not in seen:
                return at % size
        return None

    def deal(self, decks: Decks, seen: Set[int | None], *, paired: bool = False) -> list[int]:
        """A real or a generated snippet by a fair coin, or for a pair both, in that order.

        Generators are picked evenly, whatever the decks' sizes. Nothing is dealt once the player
        has seen all of any one source, since dealing on would change the odds. Every deck is
        searched every time, so the time taken says nothing about the result.
        """
        piles, count = [*decks.generated, *decks.matched, decks.real], len(decks.generated)
        found = {
            pile: place
            for pile, deck in enumerate(piles)
            if (place := self._find_unseen(pile, deck, seen)) is not None
        }
        if not count or not found.keys() >= {*range(count), len(piles) - 1}:
            return []
        generated = self._rng.randrange(count)
        like = count + generated
        chosen = [like if decks.matched and like in found else len(piles) - 1, generated]
        chosen = chosen if paired else [self._rng.choice(chosen)]
        self._next.update({pile: found[pile] + 1 for pile in chosen})
        return [piles[pile][found[pile]] for pile in chosen]
