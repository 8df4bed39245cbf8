from typing import Any

from django.core.management.base import CommandParser

from barsorbots.lifecycle import clone
from barsorbots.management.base import ReportingCommand, open_study
from barsorbots.management.designing import (
    add_design_arguments,
    describe_study,
    design_in,
    next_step,
)


class Command(ReportingCommand):
    help = "Copy a study's texts and settings, with any changes, into a draft that has no guesses."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--study", required=True, metavar="SLUG")
        parser.add_argument("--to", required=True, metavar="SLUG")
        add_design_arguments(parser)

    def report(self, **options: Any) -> tuple[object, str]:
        study = clone(open_study(options["study"]), options["to"], design_in(options))
        return describe_study(study), f"Made {study.slug}. {next_step(study)}"
