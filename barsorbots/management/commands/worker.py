import time
import warnings
from argparse import SUPPRESS
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from django.core.management.base import CommandParser
from django.db import Error as DatabaseError
from django.db import connection

from barsorbots.children import follow_parent
from barsorbots.management.base import ProductCommand
from barsorbots.scheduling import EVERY_SECONDS, keep_scheduling
from barsorbots.storage import migrate_if_needed
from game.models import Job
from game.models.jobs import DASHBOARD_QUEUE
from generation.outside.writing import KINDS

QUEUES = (DASHBOARD_QUEUE, "lstm", *KINDS)


def _show_life(path: Path) -> None:
    while True:
        with suppress(DatabaseError):
            Job.objects.exists()
            path.touch()
        connection.close()
        time.sleep(EVERY_SECONDS)


class Command(ProductCommand):
    help = (
        "Run a worker, which writes snippets and does the dashboard's jobs. "
        "`serve` starts one itself."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--queues", nargs="+", choices=QUEUES, default=QUEUES, help="default: all"
        )
        parser.add_argument(
            "--alive-file",
            type=Path,
            metavar="FILE",
            help="touched while it can reach the database, for a health check",
        )
        parser.add_argument("--child", action="store_true", help=SUPPRESS)

    def handle(
        self, *args: Any, queues: list[str], alive_file: Path | None, child: bool, **options: Any
    ) -> None:
        if child:
            follow_parent()
            warnings.filterwarnings("ignore", ".*superuser privileges")  # as `serve` was started
        migrate_if_needed()
        from barsorbots.tasks import app  # slow to import

        if child:
            Thread(target=keep_scheduling, args=[EVERY_SECONDS], daemon=True).start()
        if alive_file:
            Thread(target=_show_life, args=[alive_file], daemon=True).start()
        # One job at a time and no fork, so that models load once and CUDA can start.
        settings = ["--pool=solo", "--prefetch-multiplier=1", f"--queues={','.join(queues)}"]
        quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.worker_main(
            [
                "--quiet",
                "worker",
                *settings,
                *quiet,
                f"--loglevel={'CRITICAL' if child else 'INFO'}",
            ]
        )
