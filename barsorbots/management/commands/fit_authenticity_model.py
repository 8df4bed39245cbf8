import re
from typing import Any

from django.core.management.base import CommandParser

from barsorbots.management.base import ReportingCommand, between, open_study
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
            "--layout",
            choices=["single", "paired"],
            help="the rounds to headline; default: single, if there are any",
        )
        parser.add_argument(
            "--origin", metavar="STUDY", help="fit only the rounds that were played in this study"
        )
        parser.add_argument(
            "--keep-inattentive",
            action="store_true",
            help="keep participants who failed an attention check",
        )
        parser.add_argument(
            "--formula", help="also fit this Bambi formula over the table's columns"
        )
        parser.add_argument("--family", help="the formula's; default: bernoulli, or else gaussian")

    def report(self, **options: Any) -> tuple[object, str]:
        from barsorbots.fitting import fit_sample, sample_of  # pandas is slow to import

        study = None if options["input"] else open_study(options["study"])
        sample = sample_of(
            load_guesses(
                study or options["input"], also=re.findall(r"\w+", options["formula"] or "")
            ),
            study,
            as_in_paper=options["preset"] == "paper",
            fastest_ms=options["fastest"],
            paired=options["layout"] and options["layout"] == "paired",
            **{name: options[name] for name in ("origin", "keep_inattentive")},
        )
        folder = results_folder(options, "fits")

        print(f"Fitting {len(sample.rounds):,} guesses...")
        settings = {name: options[name] for name in ("seed", "formula", "family")}
        summary = fit_sample(sample, study, folder, margin=options["margin"] / 100, **settings)
        from analysis.wording import as_text

        return summary, f"{as_text(summary)}\n\nThe report is {folder / 'report.html'}"
