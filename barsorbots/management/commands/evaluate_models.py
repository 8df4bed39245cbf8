from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from barsorbots.management.base import SEED, ReportingCommand, between
from barsorbots.management.generating import add_generator_arguments
from barsorbots.storage import workspace


class Command(ReportingCommand):
    help = "Print the paper's Tables 5 and 6 for a corpus's generators, and plot them."

    def add_arguments(self, parser: CommandParser) -> None:
        add_generator_arguments(parser)
        parser.add_argument(
            "--lines",
            type=between(1, 10_000),
            default=50,
            help="for each rhyme key and length bucket (default: 50; the paper: 1000)",
        )
        parser.add_argument("--seed", type=SEED, default=0, help="default: 0")
        parser.add_argument(
            "--output",
            type=Path,
            metavar="DIR",
            help="default: evaluations/CORPUS in the data folder",
        )

    def report(self, **options: Any) -> tuple[object, str]:
        name = options["corpus"]
        corpus = workspace().corpus(name)
        from generation.comparison import compare  # torch is slow to import
        from generation.comparison_report import describe_comparison, save_comparison

        checkpoints = workspace().trained(name, corpus, options["generator"])
        folder = options["output"] or settings.DATA_DIR / "evaluations" / name
        folder.mkdir(parents=True, exist_ok=True)  # fails now, not after the work
        result = compare(
            corpus, checkpoints, lines_per_pairing=options["lines"], seed=options["seed"]
        )
        save_comparison(result, folder)
        text = f"{describe_comparison(result)}\n\nSaved with plots in {folder}"
        return asdict(result) | {"output": str(folder)}, text
