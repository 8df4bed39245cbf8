import warnings
from argparse import SUPPRESS
from typing import Any

from django.core.management.base import CommandParser

from barsorbots.children import follow_parent
from barsorbots.jobs import wake_worker
from barsorbots.management.base import ProductCommand
from barsorbots.storage import migrate_if_needed


class Command(ProductCommand):
    help = "Run a worker for the dashboard's imports, audits and fits. `serve` starts one itself."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--child", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, child: bool, **options: Any) -> None:
        if child:
            follow_parent()
            warnings.filterwarnings("ignore", ".*superuser privileges")  # as `serve` was started
        migrate_if_needed()
        from barsorbots.tasks import app  # slow to import

        wake_worker()  # for jobs that were asked for while no worker ran
        level = "ERROR" if child else "INFO"
        quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.worker_main(["--quiet", "worker", "--pool=solo", f"--loglevel={level}", *quiet])
