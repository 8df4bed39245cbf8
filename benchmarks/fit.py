"""`fit_authenticity_model` beside the same model in stock Bambi.

    python -m benchmarks.fit db_data.csv [CASE...]

Bambi gets only the rounds that it fits, already chosen. The command reads the whole table, fits
three models and writes its report.
"""

import json
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.export import write_export
from analysis.guesses import read_guesses
from analysis.sample import PAPER_DESIGN, choose_sample
from analysis.world import World
from barsorbots.simulation import simulate
from benchmarks.timing import time_python

WORLD = World(dict.fromkeys(PAPER_DESIGN, 0.6), replaying=0.8, quitting=0.005)
SIMULATED = {  # the world, and its players
    "33k": (WORLD, 1550),
    "snippets": (replace(WORLD, snippets=100), 1550),
    "million": (WORLD, 47_000),
}


def prepare(case: str, folder: Path) -> None:
    """In a process of its own, since a child's peak memory starts from its parent's."""
    source = Path(sys.argv[1])
    if case in SIMULATED:
        write_export(simulate(*SIMULATED[case], seed=0), source := folder / "guesses.csv")
    if case != "million":
        rounds = choose_sample(read_guesses(source), as_in_paper=case == "paper").rounds
        columns = ["participant", "generator", "correct", *["snippet"] * (case == "snippets")]
        rounds[columns].to_csv(folder / "chosen.csv", index=False)


def compare(case: str, folder: Path) -> None:
    with ProcessPoolExecutor(1) as process:
        process.submit(prepare, case, folder).result()
    environment = {"BARSORBOTS_DATA": str(folder)}
    source = [sys.argv[1], "--preset", "paper"] if case == "paper" else [f"{folder}/guesses.csv"]
    command = ("manage.py", "fit_authenticity_model", "--input", *source, "--output", folder)
    ours = time_python(f"{case}, ours", *command, environment=environment)
    summary = json.loads((folder / "summary.json").read_text())
    print("  {guesses:,} guesses, {participants:,} participants: {formula}".format(**summary))
    if case == "million":
        return
    command = ("-m", "benchmarks.stock_bambi", folder / "chosen.csv", folder / "stock.json")
    stock = time_python("  stock Bambi", *command, environment=environment)
    gaps = [
        np.subtract([fit.get("median_snippet", fit)[k] for k in ("lower", "median", "upper")], ends)
        for name, ends in json.loads((folder / "stock.json").read_text()).items()
        for fit in [summary["generators"][name]]
    ]
    print(f"  {stock / ours:.1f}x; the largest gap is {100 * np.abs(gaps).max():.2f} points")


if __name__ == "__main__":
    for case in sys.argv[2:] or ["paper", *SIMULATED]:
        with tempfile.TemporaryDirectory() as folder:
            compare(case, Path(folder))
