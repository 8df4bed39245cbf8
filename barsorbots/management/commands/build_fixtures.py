from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from barsorbots.management.base import ProductCommand
from generation.config import BUILT_IN
from generation.fixtures import Fixtures


class Command(ProductCommand):
    help = "Rebuild the starter study's verse, weights and snippets. Takes hours on two cores."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--keep",
            nargs="+",
            default=[],
            choices=["all", *BUILT_IN],
            metavar="GENERATOR",
            help="keep these generators' weights; 'all' rebuilds only the snippets",
        )
        parser.add_argument(
            "--folder", type=Path, default=settings.FIXTURES_DIR, help="default: the shipped one"
        )

    def handle(self, *args: Any, keep: list[str], folder: Path, **options: Any) -> None:
        from generation.rebuild import rebuild  # torch is slow to import

        for step in rebuild(Fixtures(folder), keep=BUILT_IN if "all" in keep else keep):
            self.stdout.write(step)
