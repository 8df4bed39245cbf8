import time
import warnings
from argparse import SUPPRESS
from contextlib import nullcontext, suppress
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

from django.core.management.base import CommandParser
from django.db import Error as DatabaseError
from django.db import connection

from barsorbots.children import follow_parent, worker_child
from barsorbots.management.base import ProductCommand
from barsorbots.storage import migrate_if_needed
from barsorbots.writer.errands import QUEUE as WRITER_QUEUE
from game.models import Job
from game.models.jobs import DASHBOARD_QUEUE
from generation.outside.writing import KINDS

QUEUES = (DASHBOARD_QUEUE, "lstm", *KINDS, WRITER_QUEUE)
_SIGN_OF_LIFE_SECONDS = 10


def _show_life(path: Path) -> None:
    while True:
        with suppress(DatabaseError):
            Job.objects.exists()
            path.touch()
        connection.close()
        time.sleep(_SIGN_OF_LIFE_SECONDS)


def _prepare_for_jobs(*, schedule: bool) -> None:
    migrate_if_needed()
    from barsorbots.scheduling import EVERY_SECONDS, keep_scheduling

    if schedule:
        Thread(target=keep_scheduling, args=[EVERY_SECONDS], daemon=True).start()


def _work(queues: list[str], *, quietly: bool) -> None:
    tasks = "barsorbots.writer.tasks" if WRITER_QUEUE in queues else "barsorbots.tasks"
    # One job at a time and no fork, so that models load once and CUDA can start.
    settings = ["--pool=solo", "--prefetch-multiplier=1", f"--queues={','.join(queues)}"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    level = f"--loglevel={'CRITICAL' if quietly else 'INFO'}"
    import_module(tasks).app.worker_main(["--quiet", "worker", *settings, *alone, level])


class Command(ProductCommand):
    help = (
        "Run a worker, which writes snippets, does the dashboard's jobs and answers the writer "
        "page. `serve` starts one itself."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--queues",
            nargs="+",
            choices=QUEUES,
            default=QUEUES,
            help="the kinds of work to take (default: all)",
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
        # The writer answers within a second, so it cannot share a process with jobs of minutes.
        job_queues = [queue for queue in queues if queue != WRITER_QUEUE]
        needs_child = job_queues and WRITER_QUEUE in queues
        with worker_child("--queues", WRITER_QUEUE) if needs_child else nullcontext():
            if alive_file:
                Thread(target=_show_life, args=[alive_file], daemon=True).start()
            if job_queues:
                _prepare_for_jobs(schedule=child)
            _work(job_queues or queues, quietly=child)
