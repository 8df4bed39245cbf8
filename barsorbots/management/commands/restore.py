from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from barsorbots.backups import restore
from barsorbots.management.base import ReportingCommand
from barsorbots.storage import migrate_if_needed


class Command(ReportingCommand):
    help = "Fill a new site from a backup, or from another site's barsorbots.sqlite3."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="one that backup wrote")

    def report(self, **options: Any) -> tuple[object, str]:
        migrate_if_needed()
        rows = restore(options["file"].expanduser())
        return {"rows": rows}, f"Restored {rows:,} rows."
