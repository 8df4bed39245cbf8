"""How often the 80% intervals hold the truth, in games with sudden death and quitting.

python -m benchmarks.coverage fresh|repeated [STUDIES]
"""

import sys
from collections import Counter

import numpy as np
from tqdm import tqdm

from analysis.planning import fit_simulated
from analysis.world import World
from barsorbots.simulation import simulate

ACCURACIES = {"weak": 0.75, "middling": 0.6, "strong": 0.48}
SNIPPETS = {"fresh": 0, "repeated": 20}  # for each generator
PLAYERS = 128


def main() -> None:
    world = World(ACCURACIES, snippets=SNIPPETS[sys.argv[1]], snippet_spread=0.7, quitting=0.03)
    covered, errors, models = [], [], Counter[str]()
    for seed in tqdm(range(int(sys.argv[2]) if sys.argv[2:] else 200)):
        posterior = fit_simulated(simulate, world, PLAYERS, seed)
        draws = np.column_stack([posterior.accuracy[name] - p for name, p in ACCURACIES.items()])
        lower, median, upper = np.quantile(draws, [0.1, 0.5, 0.9], axis=0)
        covered.append((lower < 0) & (upper > 0))
        errors.append(median)
        models[f"{posterior.design.formula}, by {posterior.diagnostics.method}"] += 1
    print(f"{np.mean(covered):.1%} of {np.size(covered)} intervals hold the truth; {dict(models)}")
    for name, share, error in zip(ACCURACIES, np.mean(covered, 0), np.mean(errors, 0), strict=True):
        print(f"  {name}: {share:.1%}; the median is {100 * error:+.2f} points off on average")


if __name__ == "__main__":
    main()
