"""A simulated population: how its players differ, and how likely each is to be right."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from scipy.optimize import brentq
from scipy.special import logit

from analysis.posterior import over_snippets

_SECONDS_TO_ANSWER = (math.log(6.5), 0.45)  # log-normal, which runs out of time in 3% of rounds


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


class Crowd:
    """The players of one simulated study, who take their turns one after another."""

    def __init__(self, world: World, rng: Random) -> None:
        self._world, self._rng, self._skill, self._bias = world, rng, 0.0, 0.0
        accuracies = [*world.accuracies.items(), (None, world.real_accuracy)]
        self._logits = {name: _logit_for(p, world.snippet_spread) for name, p in accuracies}
        self._ease: dict[int, float] = defaultdict(self._new_ease)

    def _new_ease(self) -> float:
        return self._rng.gauss(0, self._world.snippet_spread)

    def next_player(self) -> None:
        self._skill = self._rng.gauss(0, self._world.skill_spread)
        self._bias = self._rng.gauss(0, self._world.bias_spread)

    def seconds_to_answer(self) -> float:
        return self._rng.lognormvariate(*_SECONDS_TO_ANSWER)

    def is_right(self, snippet: int, generator: str | None) -> bool:
        ease = self._ease[snippet] if self._world.snippets else self._new_ease()
        lean = self._bias if generator else -self._bias
        odds = math.exp(self._logits[generator] + ease + self._skill + lean)
        return self._rng.random() < odds / (1 + odds)

    def leaves(self, was_right: bool | None) -> bool:
        return self._rng.random() < self._world.quitting * (1 if was_right else 2)

    def plays_again(self) -> bool:
        return self._rng.random() < self._world.replaying
