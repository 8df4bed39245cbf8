from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from analysis.export import write_export
from barsorbots.management.base import ReportingCommand, open_study
from game.export import round_rows
from generation.workspace import STARTER


class Command(ReportingCommand):
    help = "Write every round dealt in a study to a file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--study", default=STARTER, help="default: starter")
        parser.add_argument(
            "--output", required=True, type=Path, metavar="FILE", help=".csv, .jsonl or .parquet"
        )

    def report(self, **options: Any) -> tuple[object, str]:
        output = options["output"].expanduser()
        count = write_export(round_rows(open_study(options["study"])), output)
        return {"rounds": count, "output": str(output)}, f"Wrote {count:,} rounds to {output}"
