from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from barsorbots.exporting import codebook_beside, export_payments, export_study
from barsorbots.management.base import (
    ReportingCommand,
    add_study_argument,
    open_study,
)


class Command(ReportingCommand):
    help = "Write every round dealt in a study to a file, with a codebook beside it."

    def add_arguments(self, parser: CommandParser) -> None:
        add_study_argument(parser)
        parser.add_argument(
            "--output", required=True, type=Path, metavar="FILE", help=".csv, .jsonl or .parquet"
        )
        parser.add_argument(
            "--payments",
            type=Path,
            metavar="FILE",
            help="also write Prolific's ids to this CSV, which is not for publishing",
        )

    def report(self, **options: Any) -> tuple[object, str]:
        output, payments = options["output"].expanduser(), options["payments"]
        if payments and payments.expanduser().resolve() in (
            output.resolve(),
            codebook_beside(output).resolve(),
        ):
            raise CommandError("The payments need a file of their own.")
        count = export_study(study := open_study(options["study"]), output)
        result = {"rounds": count, "output": str(output), "codebook": str(codebook_beside(output))}
        text = "Wrote {rounds:,} rounds to {output}, and {codebook}".format(**result)
        if payments:
            export_payments(study, payments.expanduser())
        return result, text + f"\nWrote the payment file to {payments}" * bool(payments)
