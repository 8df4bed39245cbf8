"""Simulated players, dealt to and judged by the game's own rules. They only ever fill a file."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random
from typing import Any

from scipy.optimize import brentq
from scipy.special import logit

from analysis.posterior import over_snippets
from game.dealing import Dealer, Decks
from game.rules import Author, Outcome, Phase, Rules, judge, milliseconds

STUDY = "simulated"
_FRESH = 10**12  # so many snippets that none comes up twice
_OPENING = datetime(2000, 1, 1, tzinfo=UTC)
_SECONDS_TO_ANSWER = (math.log(6.5), 0.45)  # log-normal, which runs out of time in 3% of rounds
_LONGEST_GAME = 1000  # rounds, for players who are never wrong


@dataclass(frozen=True)
class World:
    """Accuracies are a typical participant's, averaged over snippets. Spreads are in log odds."""

    accuracies: Mapping[str, float]
    real_accuracy: float = 0.6
    skill_spread: float = 0.35
    bias_spread: float = 0.3
    snippet_spread: float = 0.5
    snippets: int = 0  # for each generator, and as many real ones as they have in all; 0 for fresh
    quitting: float = 0.02  # the chance of leaving after a right answer; twice that after a miss
    replaying: float = 0.3  # the chance of another game after finishing one


def _logit_for(accuracy: float, snippet_spread: float) -> float:
    wanted = logit(accuracy)
    return brentq(lambda x: logit(over_snippets(x, snippet_spread)) - wanted, -30, 30)


class _Table:
    """The snippets of one simulated study. A snippet's number says which deck it is in."""

    def __init__(self, world: World, rng: Random) -> None:
        self.world, self.rng, self.rules, self.dealer = world, rng, Rules(), Dealer(rng)
        self._names, self._size = list(world.accuracies), world.snippets or _FRESH
        edges = [n * self._size for n in range(len(self._names) + 1)]
        self.decks = Decks(range(edges[-1], 2 * edges[-1]), list(map(range, edges, edges[1:])))
        accuracies = [*world.accuracies.items(), (None, world.real_accuracy)]
        self._logits = {name: _logit_for(p, world.snippet_spread) for name, p in accuracies}
        self._ease: dict[int, float] = defaultdict(self._new_ease)

    def _new_ease(self) -> float:
        return self.rng.gauss(0, self.world.snippet_spread)

    def generator_of(self, snippet: int) -> str | None:
        return None if snippet in self.decks.real else self._names[snippet // self._size]

    def guess(self, snippet: int, skill: float, bias: float) -> Author:
        generator = self.generator_of(snippet)
        ease = self._ease[snippet] if self.world.snippets else self._new_ease()
        odds = math.exp(self._logits[generator] + ease + skill + (bias if generator else -bias))
        is_right = self.rng.random() < odds / (1 + odds)
        return Author.GENERATED if is_right == bool(generator) else Author.REAL


def _rounds_of(player: int, table: _Table) -> Iterator[dict[str, Any]]:
    world, rules, rng, seen = table.world, table.rules, table.rng, set[int]()
    skill, bias = rng.gauss(0, world.skill_spread), rng.gauss(0, world.bias_spread)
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
            now += timedelta(seconds=60 if leaving else rng.lognormvariate(*_SECONDS_TO_ANSWER))
            guess = table.guess(snippet, skill, bias)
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
            leaving = rng.random() < world.quitting * (1 if verdict.correct else 2)
        if rng.random() >= world.replaying:
            return


def simulate(world: World, players: int, seed: int) -> Iterator[dict[str, Any]]:
    """Export rows, player by player."""
    table = _Table(world, Random(seed))
    for player in range(1, players + 1):
        yield from _rounds_of(player, table)
