from typing import Any

from django.core.management.base import CommandParser

from barsorbots.management.base import ReportingCommand, between
from barsorbots.management.generating import add_decoding_arguments, decoding_settings
from barsorbots.storage import workspace
from generation.config import GENERATORS
from generation.templates import MOST_SYLLABLES, Outline
from generation.workspace import STARTER


class Command(ReportingCommand):
    help = "Write snippets with a trained generator. The same seed gives the same snippets."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--generator", required=True, choices=GENERATORS)
        parser.add_argument("--count", type=between(1, 100_000), default=5, help="default: 5")
        parser.add_argument("--corpus", default=STARTER, help="default: starter")
        add_decoding_arguments(parser)
        template = parser.add_argument_group("a template of your own")
        template.add_argument("--scheme", default="", help="a letter for each line, such as AABB")
        template.add_argument(
            "--rhymes",
            nargs="+",
            default=[],
            metavar="WORD",
            help="a word to rhyme with, or a rhyme key, for each letter or else for each line",
        )
        template.add_argument(
            "--lengths",
            nargs="+",
            default=[],
            type=between(1, MOST_SYLLABLES),
            metavar="N",
            help="syllables, for each line or for all",
        )

    def report(self, **options: Any) -> tuple[object, str]:
        outline = Outline.parse(options["scheme"], options["rhymes"], options["lengths"])
        corpus = workspace().corpus(options["corpus"])
        from generation.snippets import SnippetSource, describe_rejections  # slow: it needs torch

        [checkpoint] = (
            workspace().trained(options["corpus"], corpus, [options["generator"]]).values()
        )
        stock = SnippetSource(corpus).stock(
            checkpoint, outline=outline, **decoding_settings(options)
        )
        print(f"Weights: {checkpoint}, in {stock['decoding']['precision']}")
        print(f"Rejected: {describe_rejections(stock['rejections'])}\n")
        text = "\n\n".join("\n".join(snippet["lines"]) for snippet in stock["snippets"])
        return stock["snippets"], text
