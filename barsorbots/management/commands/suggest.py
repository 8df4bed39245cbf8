import sys
from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from barsorbots.management.base import (
    ReportingCommand,
    add_corpus_argument,
    add_seed_argument,
    between,
)
from barsorbots.writer.desk import suggest
from generation.next_line.asking import METHODS, MOST_CHARACTERS, Asked

_AS_GIVEN = ("count", "free", "seed", "method", "temperature", "top_k")


class Command(ReportingCommand):
    help = "Suggest the next line of a verse, best first. The same seed gives the same lines."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "lines", nargs="+", metavar="LINE", help="each in quotes, or - for standard input"
        )
        parser.add_argument(
            "--count", type=between(1, 100), default=5, help="lines to suggest (default: 5)"
        )
        ending = parser.add_mutually_exclusive_group()
        ending.add_argument("--rhyme", default="", metavar="WORD", help="end on a rhyme with this")
        ending.add_argument("--free", action="store_true", help="steer no line to a rhyme")
        add_corpus_argument(parser)
        add_seed_argument(parser)
        parser.add_argument(
            "--method",
            choices=METHODS,
            default="sample",
            help="how each word is written (default: sample)",
        )
        parser.add_argument(
            "--temperature", type=between(0.1, 2.0), help="higher is bolder (default: 0.8)"
        )
        parser.add_argument(
            "--top-k", type=between(1, 100), help="draw from the k likeliest phonemes (default: 20)"
        )

    def report(self, **options: Any) -> tuple[object, str]:
        piped = options["lines"] == ["-"]
        text = sys.stdin.read(2 * MOST_CHARACTERS) if piped else "\n".join(options["lines"])
        asked = Asked(
            Asked.lines_in(text),
            rhyme=Asked.rhyme_in(options["rhyme"]),
            **{name: options[name] for name in _AS_GIVEN},
        )
        found = suggest(options["corpus"], asked)
        return list(map(asdict, found)), "\n".join(suggestion.line for suggestion in found)
