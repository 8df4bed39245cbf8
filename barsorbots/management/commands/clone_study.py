from typing import Any

from django.core.management.base import CommandParser

from barsorbots.lifecycle import clone
from barsorbots.management.base import (
    ReportingCommand,
    add_study_argument,
    open_study,
)
from barsorbots.management.designing import (
    add_design_arguments,
    describe_study,
    design_in,
    next_step,
)


class Command(ReportingCommand):
    help = "Copy a study's texts and settings, with any changes, into a draft that has no guesses."

    def add_arguments(self, parser: CommandParser) -> None:
        add_study_argument(parser, required=True)
        parser.add_argument("--to", required=True, metavar="SLUG", help="the new draft")
        add_design_arguments(parser)

    def report(self, **options: Any) -> tuple[object, str]:
        study = clone(open_study(options["study"]), options["to"], design_in(options))
        return describe_study(study), f"Made {study.slug}. {next_step(study)}"
