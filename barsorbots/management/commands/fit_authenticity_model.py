import re
from typing import Any

from django.core.management.base import CommandParser

from barsorbots.management.base import ReportingCommand, between
from barsorbots.management.guesses import add_guess_arguments, load_guesses, results_folder


class Command(ReportingCommand):
    help = "Estimate how often a typical participant catches each generator, and write a report."

    def add_arguments(self, parser: CommandParser) -> None:
        add_guess_arguments(parser, "fits")
        parser.add_argument(
            "--preset",
            choices=["paper"],
            help="use the paper's sample: rounds 1 to 11 of games with at least ten answers",
        )
        parser.add_argument(
            "--margin",
            type=between(1.0, 49.0),
            default=5.0,
            metavar="POINTS",
            help="how near to 50%% counts as chance (default: 5)",
        )
        parser.add_argument(
            "--fastest",
            type=between(0, 600_000),
            metavar="MS",
            help="leave out quicker answers (default: 500, or 0 with the paper preset)",
        )
        parser.add_argument(
            "--formula", help="also fit this Bambi formula over the table's columns"
        )
        parser.add_argument("--family", help="the formula's; default: bernoulli, or else gaussian")

    def report(self, **options: Any) -> tuple[object, str]:
        from analysis.sample import choose_sample

        guesses = load_guesses(options, also=re.findall(r"\w+", options["formula"] or ""))
        as_in_paper = options["preset"] == "paper"
        sample = choose_sample(guesses, as_in_paper=as_in_paper, fastest_ms=options["fastest"])
        del guesses
        folder = results_folder(options, "fits")

        print(f"Fitting {len(sample.rounds):,} guesses...")
        from analysis.report import analyse  # slow to import, so bad input is refused before it
        from analysis.wording import as_text

        settings = {name: options[name] for name in ("seed", "formula", "family")}
        summary = analyse(sample, folder, margin=options["margin"] / 100, **settings)
        return summary, f"{as_text(summary)}\n\nThe report is {folder / 'report.html'}"
