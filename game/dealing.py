"""Choose the next snippet, without bias. Pure: the random source is passed in."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from random import Random

_BLIND_DRAWS = 20


@dataclass(frozen=True)
class Decks:
    """A study's snippet ids."""

    real: Sequence[int]
    generated: Sequence[Sequence[int]]  # one deck for each generator


def _draw_unseen(deck: Sequence[int], seen: Set[int], rng: Random) -> int | None:
    for _ in range(min(_BLIND_DRAWS, len(deck))):
        if (snippet := rng.choice(deck)) not in seen:
            return snippet
    unseen = [snippet for snippet in deck if snippet not in seen]
    return rng.choice(unseen) if unseen else None


def deal(decks: Decks, seen: Set[int], rng: Random) -> int | None:
    """Toss real or generated, then pick a generator evenly, whatever the decks' sizes.

    None once the player has seen all of any one deck, since dealing on would change the odds.
    Every deck is drawn from every time, so the time taken says nothing about the result.
    """
    real = _draw_unseen(decks.real, seen, rng)
    generated = [_draw_unseen(deck, seen, rng) for deck in decks.generated]
    if real is None or not generated or None in generated:
        return None
    return rng.choice([real, rng.choice(generated)])
