from typing import Any

from django.core.management.base import CommandError, CommandParser

from barsorbots.management.base import (
    ReportingCommand,
    add_corpus_argument,
    between,
)
from barsorbots.management.generating import add_decoding_arguments
from barsorbots.storage import workspace
from barsorbots.writing import CorpusWriters
from generation.config import BUILT_IN, GENERATORS
from generation.harvesting import describe_rejections
from generation.outside.writing import ANY_GENERATOR
from generation.templates import MOST_SYLLABLES, Outline


class Command(ReportingCommand):
    help = "Write snippets with a trained generator. The same seed gives the same snippets."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--generator", required=True, help=ANY_GENERATOR)
        parser.add_argument(
            "--count", type=between(1, 100_000), default=5, help="snippets to write (default: 5)"
        )
        add_corpus_argument(parser)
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
        corpus, model = options["corpus"], options["generator"]
        if outline != Outline() and model not in GENERATORS:
            raise CommandError(f"{model} takes no template.")
        stock = CorpusWriters(corpus).record(model, options | {"outline": outline})
        if model in BUILT_IN:
            print(
                f"Weights: {workspace().checkpoint(corpus, model)}, "
                f"in {stock['decoding']['precision']}"
            )
        print(f"Rejected: {describe_rejections(stock['rejections'])}\n")
        text = "\n\n".join("\n".join(snippet["lines"]) for snippet in stock["snippets"])
        return stock["snippets"], text
