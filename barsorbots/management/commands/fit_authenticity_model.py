from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.utils.text import slugify

from barsorbots.management.base import SEED, ReportingCommand, open_study
from game.export import round_rows
from generation.workspace import STARTER


class Command(ReportingCommand):
    help = "Estimate how often a typical participant catches each generator, and draw the result."

    def add_arguments(self, parser: CommandParser) -> None:
        source = parser.add_mutually_exclusive_group()
        source.add_argument("--study", default=STARTER, help="default: starter")
        source.add_argument(
            "--input",
            type=Path,
            metavar="FILE",
            help="an export, the paper's file, or any table with participant, generator, correct",
        )
        parser.add_argument(
            "--preset",
            choices=["paper"],
            help="use the paper's sample: rounds 1 to 11 of games with at least ten answers",
        )
        parser.add_argument(
            "--output", type=Path, metavar="DIR", help="default: fits/NAME in the data folder"
        )
        parser.add_argument("--seed", type=SEED, default=0, help="default: 0")

    def report(self, **options: Any) -> tuple[object, str]:
        from analysis.guesses import guesses_from_rows, read_guesses  # pandas is slow to import
        from analysis.sample import choose_sample

        if source := options["input"]:
            name, guesses = slugify(source.stem), read_guesses(source.expanduser())
        else:
            name = options["study"]
            guesses = guesses_from_rows(round_rows(open_study(name)))
        sample = choose_sample(guesses, as_in_paper=options["preset"] == "paper")
        folder = (options["output"] or settings.DATA_DIR / "fits" / name).expanduser()
        folder.mkdir(parents=True, exist_ok=True)

        print(f"Fitting {len(sample.rounds):,} guesses...")
        from analysis.model import fit  # PyMC is slower still, so bad input is refused before it
        from analysis.report import as_text, summarise, write_report

        posterior = fit(sample, seed=options["seed"])
        summary = summarise(sample, posterior)
        files = write_report(summary, posterior, folder)
        return summary, f"{as_text(summary)}\n\nWrote {', '.join(files)} to {folder}"
