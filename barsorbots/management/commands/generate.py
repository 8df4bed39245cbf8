from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from barsorbots.management.base import SEED, ReportingCommand, between
from barsorbots.storage import workspace
from generation.config import GENERATORS, TEMPERATURE
from generation.workspace import STARTER


class Command(ReportingCommand):
    help = "Write snippets with a trained generator. The same seed gives the same snippets."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--generator", required=True, choices=GENERATORS)
        parser.add_argument("--count", type=between(1, 100_000), default=5, help="default: 5")
        parser.add_argument("--seed", type=SEED, default=0, help="default: 0")
        parser.add_argument("--corpus", default=STARTER, help="default: starter")
        parser.add_argument(
            "--temperature",
            type=between(0.1, 2.0),
            default=TEMPERATURE,
            help=f"the mean; each snippet draws its own (default: {TEMPERATURE})",
        )

    def report(self, **options: Any) -> tuple[object, str]:
        from generation.checkpoints import load_network  # torch is slow to import
        from generation.snippets import SnippetSource

        corpus = workspace().corpus(options["corpus"])
        checkpoint = workspace().checkpoint(options["corpus"], options["generator"])
        settings = {name: options[name] for name in ("count", "seed", "temperature")}
        harvest = SnippetSource(corpus).generate(load_network(checkpoint), **settings)
        print(f"Weights: {checkpoint}\nRejected: {harvest.describe_rejections()}\n")
        text = "\n\n".join("\n".join(snippet.lines) for snippet in harvest.snippets)
        return [asdict(snippet) for snippet in harvest.snippets], text
