from typing import Any

from django.core.management.base import CommandParser

from barsorbots.auditing import launch_warnings
from barsorbots.lifecycle import configure, set_retired, set_status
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
from game.models import Study


class Command(ReportingCommand):
    help = "Show a study's settings, change them before the first guess, or launch or close it."

    def add_arguments(self, parser: CommandParser) -> None:
        add_study_argument(parser, required=True)
        parser.add_argument(
            "--status",
            choices=[Study.Status.LIVE.value, Study.Status.CLOSED.value],
            help="launch it, or let no new game begin",
        )
        parser.add_argument(
            "--retire",
            nargs="+",
            type=int,
            default=[],
            metavar="SNIPPET",
            help="deal these no more",
        )
        add_design_arguments(parser)

    def report(self, **options: Any) -> tuple[object, str]:
        configure(study := open_study(options["study"]), design_in(options))
        if options["retire"]:
            set_retired(study, options["retire"], retired=True)
        if options["status"]:
            set_status(study, options["status"])
        warnings = launch_warnings(study) if options["status"] == Study.Status.LIVE else []
        result = describe_study(study) | {"warnings": warnings}
        lines = [f"{name}: {value}" for name, value in result["design"].items()]
        return result, "\n".join([*lines, "", *warnings, next_step(study)])
