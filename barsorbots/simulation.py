"""Simulated players, dealt to and judged by the game's own rules. They only ever fill a file."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random
from typing import Any

from analysis.world import Crowd, World
from commons.progress import progress
from game.dealing import Dealer, Decks
from game.rules import Author, Outcome, Phase, Rules, judge, milliseconds

STUDY = "simulated"
_FRESH = 10**12  # so many snippets that none comes up twice
_OPENING = datetime(2000, 1, 1, tzinfo=UTC)
_LONGEST_GAME = 1000  # rounds, for players who are never wrong


class _Table:
    """The snippets of one simulated study. A snippet's number says which deck it is in."""

    def __init__(self, world: World, rng: Random) -> None:
        self.crowd, self.rules, self.dealer = Crowd(world, rng), Rules(), Dealer(rng)
        self._names, self._size = list(world.accuracies), world.snippets or _FRESH
        edges = [n * self._size for n in range(len(self._names) + 1)]
        self.decks = Decks(range(edges[-1], 2 * edges[-1]), list(map(range, edges, edges[1:])))

    def generator_of(self, snippet: int) -> str | None:
        return None if snippet in self.decks.real else self._names[snippet // self._size]


def _rounds_of(player: int, table: _Table) -> Iterator[dict[str, Any]]:
    crowd, rules, seen = table.crowd, table.rules, set[int]()
    crowd.next_player()
    now, leaving = _OPENING + timedelta(minutes=player), False
    for game in count(1):
        for number in range(1, _LONGEST_GAME + 1):
            if not (dealt := table.dealer.deal(table.decks, seen)):
                return
            seen.add(snippet := dealt[0])
            phase = rules.phase(number, str(game))
            generator, dealt_at = table.generator_of(snippet), now
            truth = Author.GENERATED if generator else Author.REAL
            # Someone who leaves does so with a round dealt, and its time runs out.
            now += timedelta(seconds=60 if leaving else crowd.seconds_to_answer())
            guess = truth if crowd.is_right(snippet, generator) else truth.other
            verdict = judge(truth=truth, guess=guess, deadline=rules.deadline(dealt_at), now=now)
            answered = verdict.outcome == Outcome.ANSWERED
            yield {
                "participant": f"p{player}",
                "game": f"p{player}g{game}",
                "round_id": f"p{player}g{game}r{number}",
                "number": number,
                "truth": truth.value,
                "generator": generator,
                "guess": guess.value if answered else None,
                "correct": verdict.correct,
                "outcome": verdict.outcome.value,
                "response_ms": milliseconds(now - dealt_at) if answered else None,
                "text": "",
                "sudden_death": phase == Phase.SUDDEN_DEATH,
                "snippet": snippet,
                "dealt_at": dealt_at.isoformat(timespec="milliseconds"),
                "study": STUDY,
                "phase": phase.value,
                "paired": False,
                "origin": STUDY,
            }
            if leaving:
                return
            if rules.ends_game(number, verdict.correct):
                break
            leaving = crowd.leaves(verdict.correct)
        if not crowd.plays_again():
            return


def simulate(world: World, players: int, seed: int) -> Iterator[dict[str, Any]]:
    """Export rows, player by player."""
    table = _Table(world, Random(seed))
    for player in progress(range(1, players + 1), "Simulating players"):
        yield from _rounds_of(player, table)
