"""How many players it takes to tell two generators apart, found by simulating and fitting."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtri

from analysis.design import Floats
from analysis.errors import AnalysisError
from analysis.guesses import guesses_from_rows
from analysis.model import fit_accuracy
from analysis.posterior import Posterior
from analysis.sample import choose_sample
from analysis.world import World
from commons.progress import progress

# Export rows for so many players of a world, from a seed.
Simulate = Callable[[World, int, int], Iterable[Mapping[str, Any]]]

CERTAINTY = 0.975  # of the true order: the central 95% interval of the difference excludes zero
MOST_PLAYERS = 20_000
_PILOT_PLAYERS, _PILOTS = 40, 3  # the first is for each generator
_FEWEST_PLAYERS = 8  # for each generator, so that every one is sure to get its five answers


@dataclass(frozen=True)
class Plan:
    players: int
    power: float  # as measured with that many
    trials: int


def fit_simulated(simulate: Simulate, world: World, players: int, seed: int) -> Posterior:
    sample = choose_sample(guesses_from_rows(simulate(world, players, seed)))
    return fit_accuracy(sample, seed=seed)


def players_needed(
    simulate: Simulate,
    world: World,
    first: str,
    second: str,
    *,
    power: float,
    trials: int,
    seed: int,
) -> Plan:
    """Scale pilot studies up to the precision needed, and then measure the power at that size."""
    if unknown := {first, second} - set(world.accuracies):
        raise AnalysisError(f"{min(unknown)} has no --accuracy.")
    if not (gap := world.accuracies[first] - world.accuracies[second]):
        raise AnalysisError(f"{first} and {second} have the same accuracy.")
    seeds = iter(np.random.SeedSequence(seed).generate_state(2 * _PILOTS + trials).tolist())

    def difference(players: int) -> Floats:
        accuracy = fit_simulated(simulate, world, players, next(seeds)).accuracy
        return np.sign(gap) * (accuracy[first] - accuracy[second])

    wanted = (gap / (ndtri(CERTAINTY) + ndtri(power))) ** 2
    # No number of players removes the variance that comes from the choice of snippets.
    slopes = [world.accuracies[name] * (1 - world.accuracies[name]) for name in (first, second)]
    floor = world.snippets and sum((s * world.snippet_spread) ** 2 for s in slopes) / world.snippets
    if floor >= wanted:
        needed = math.ceil(world.snippets * floor / wanted)
        raise AnalysisError(
            f"No number of players is enough without over {needed:,} snippets each."
        )
    players = _PILOT_PLAYERS * len(world.accuracies)
    for _ in range(2):
        variance = np.mean([difference(players).var() for _ in range(_PILOTS)])
        players = math.ceil(players * max(variance - floor, variance / 10) / (wanted - floor))
        players = max(players, _FEWEST_PLAYERS * len(world.accuracies))
        if players > MOST_PLAYERS:
            raise AnalysisError(
                f"It would take about {players:,} players. Up to {MOST_PLAYERS:,} are simulated."
            )
    studies = progress(range(trials), f"Trying {players:,} players")
    told_apart = sum(bool((difference(players) > 0).mean() >= CERTAINTY) for _ in studies)
    return Plan(players, told_apart / trials, trials)
