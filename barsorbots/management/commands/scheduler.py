from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from barsorbots.management.base import ProductCommand, between
from barsorbots.scheduling import EVERY_SECONDS, keep_scheduling
from barsorbots.storage import migrate_if_needed


class Command(ProductCommand):
    help = (
        "Ask the workers for more snippets whenever a live study needs them. "
        "`serve` does this itself."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--every",
            type=between(0.1, 3600.0),
            default=EVERY_SECONDS,
            metavar="SECONDS",
            help="between looks at the studies (default: 10)",
        )
        parser.add_argument(
            "--alive-file",
            type=Path,
            metavar="FILE",
            help="touched while it works, for a health check",
        )

    def handle(self, *args: Any, every: float, alive_file: Path | None, **options: Any) -> None:
        migrate_if_needed()
        print("The scheduler is running.", flush=True)
        keep_scheduling(every, alive_file)
