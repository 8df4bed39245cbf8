import numpy as np
import pandas as pd

from analysis.export import COLUMNS


def export_row(number=1, **changes):
    row = dict.fromkeys(COLUMNS) | {"participant": "p1", "game": "g1", "round_id": f"r{number}"}
    row |= {"number": number, "truth": "generated", "generator": "syllable", "guess": "generated"}
    return (
        row
        | {
            "export_version": 2,
            "phase": "main",
            "correct": True,
            "outcome": "answered",
            "text": "one\ntwo",
        }
        | changes
    )


def simulated_guesses(accuracies, *, participants, each, spread=0.5):
    """Every participant answers `each` times for each generator."""
    rng = np.random.default_rng(0)
    rows = [
        (f"p{number}", generator, rng.random() < 1 / (1 + np.exp(-skill) * (1 - p) / p))
        for number, skill in enumerate(rng.normal(0, spread, participants))
        for generator, p in accuracies.items()
        for _ in range(each)
    ]
    table = pd.DataFrame(rows, columns=["participant", "generator", "correct"])
    return table.assign(outcome="answered", paired=False)
