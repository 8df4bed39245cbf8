"""`fit_authenticity_model` beside stock Bambi. Takes the path of the paper's guesses."""

import sys
import tempfile
from pathlib import Path

from analysis.guesses import read_guesses
from analysis.sample import MOST_PARTICIPANTS, PAPER_DESIGN, choose_sample
from benchmarks.timing import time_python
from tests.analysis.conftest import simulated_guesses

SIX = dict.fromkeys(PAPER_DESIGN, 0.6)


def main() -> None:
    tables = {
        "the paper's sample": choose_sample(
            read_guesses(Path(sys.argv[1])), as_in_paper=True
        ).rounds,
        "simulated": simulated_guesses(SIX, participants=1100, each=5),
    }
    with tempfile.TemporaryDirectory() as folder:
        environment, path = {"BARSORBOTS_DATA": folder}, Path(folder, "guesses.csv")
        command = ["manage.py", "fit_authenticity_model", "--input", path]
        for name, table in tables.items():
            table.to_csv(path, index=False)
            print(
                f"{name}: {len(table):,} guesses, {table['participant'].nunique():,} participants"
            )
            ours = time_python("  ours", *command, environment=environment)
            stock = time_python(
                "  stock", "-m", "benchmarks.stock_bambi", path, environment=environment
            )
            print(f"  speed ratio: {stock / ours:.2f}")
        simulated_guesses(SIX, participants=MOST_PARTICIPANTS, each=1).to_csv(path, index=False)
        time_python(f"ours, {MOST_PARTICIPANTS:,} participants", *command, environment=environment)


if __name__ == "__main__":
    main()
