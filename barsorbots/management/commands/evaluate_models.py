from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from barsorbots.management.base import (
    ReportingCommand,
    add_seed_argument,
    between,
)
from barsorbots.management.generating import add_generator_arguments
from barsorbots.storage import workspace
from generation.config import BASELINES, PHONEME, TRAINABLE


class Command(ReportingCommand):
    help = "Score a corpus's networks: the paper's Tables 5 and 6, and the next-line models."

    def add_arguments(self, parser: CommandParser) -> None:
        add_generator_arguments(parser)
        parser.add_argument(
            "--lines",
            type=between(1, 10_000),
            default=50,
            help="for each rhyme key and length bucket (default: 50; the paper: 1000)",
        )
        parser.add_argument(
            "--prompts",
            type=between(1, 100_000),
            default=50,
            help="held-out verses for the next-line models to continue (default: 50)",
        )
        add_seed_argument(parser)
        parser.add_argument(
            "--output",
            type=Path,
            metavar="DIR",
            help="default: evaluations/CORPUS in the data folder",
        )

    def report(self, **options: Any) -> tuple[object, str]:
        name = options["corpus"]
        corpus = workspace().corpus(name)
        checkpoints = workspace().trained(name, corpus, options["generator"], TRAINABLE)
        advice = ""
        if PHONEME in checkpoints:
            checkpoints |= workspace().trained(name, corpus, None, [PHONEME, *BASELINES])
            missing = "".join(f" --generator {g}" for g in BASELINES if g not in checkpoints)
            advice = f"For the baselines, run: train --corpus {name}{missing}\n" * bool(missing)
        from generation.scorecard import write_scorecard  # torch is slow to import

        folder = options["output"] or settings.DATA_DIR / "evaluations" / name
        numbers, tables = write_scorecard(
            corpus,
            checkpoints,
            folder,
            lines_per_pairing=options["lines"],
            prompts=options["prompts"],
            seed=options["seed"],
        )
        text = f"{tables}\n\n{advice}Saved with plots in {folder}"
        return numbers | {"output": str(folder)}, text
