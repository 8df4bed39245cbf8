from typing import Any

from django.core.management.base import CommandError, CommandParser

from barsorbots.management.base import ReportingCommand, open_study
from barsorbots.management.guesses import add_guess_arguments, load_guesses, results_folder
from game.models import Round


class Command(ReportingCommand):
    help = "Find the features of the text that tell generators apart, and that sway players."

    def add_arguments(self, parser: CommandParser) -> None:
        add_guess_arguments(parser, "features")

    def report(self, **options: Any) -> tuple[object, str]:
        import pandas as pd  # these are slow to import

        from analysis.feature_report import describe_features, write_feature_report
        from analysis.features import analyse_features
        from generation.features import all_features

        if options["input"]:
            snippets = guesses = load_guesses(options["input"], also=["text"])
            if "text" not in guesses:
                raise CommandError(f"{options['input']} has no column named text.")
        else:  # a study has its whole stock, whether or not anyone has played
            study = open_study(options["study"])
            stock = study.snippets.exclude(generator=None).values_list("generator__name", "text")
            snippets = pd.DataFrame(list(stock), columns=["generator", "text"])
            played = Round.objects.filter(game__study=study).exists()
            guesses = load_guesses(study, also=["text"]) if played else None
        folder = results_folder(options, "features")
        summary = analyse_features(snippets, guesses, all_features, seed=options["seed"])
        write_feature_report(summary, folder)
        return summary, f"{describe_features(summary)}\n\nThe report is {folder / 'report.html'}"
