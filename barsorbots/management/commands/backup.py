from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from barsorbots.backups import back_up
from barsorbots.management.base import ReportingCommand
from barsorbots.storage import migrate_if_needed


class Command(ReportingCommand):
    help = "Copy the whole database to a new file, while play goes on. It holds recruiters' ids."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a new file, such as site.backup")

    def report(self, **options: Any) -> tuple[object, str]:
        migrate_if_needed()
        back_up(path := options["file"].expanduser())
        return {"output": str(path)}, f"Wrote {path}"
