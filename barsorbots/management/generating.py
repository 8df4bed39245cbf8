"""The options that say which generators to use, and how to sample from them."""

from django.core.management.base import CommandParser

from barsorbots.management.base import add_corpus_argument, add_seed_argument, between
from generation.config import PRECISIONS, TEMPERATURE, TRAINABLE


def add_generator_arguments(parser: CommandParser, default: str = "all trained") -> None:
    add_corpus_argument(parser)
    parser.add_argument(
        "--generator", action="append", choices=TRAINABLE, help=f"repeatable; default: {default}"
    )


def add_limit_argument(parser: CommandParser) -> None:
    parser.add_argument(
        "--most",
        type=between(0, 100_000),
        metavar="N",
        help="the stock that workers may top a generator up to (default: 5,000, or 0 for openai:)",
    )


def add_decoding_arguments(parser: CommandParser) -> None:
    add_seed_argument(parser)
    parser.add_argument(
        "--temperature",
        type=between(0.1, 2.0),
        help=f"default: 1, or for a built-in network a mean of {TEMPERATURE}, "
        "around which each snippet draws its own",
    )
    parser.add_argument("--top-k", type=between(1, 10**6), help="draw from the k likeliest symbols")
    parser.add_argument(
        "--top-p", type=between(0.01, 1.0), help="draw from the nucleus that has this probability"
    )
    parser.add_argument(
        "--precision", choices=PRECISIONS, help="default: the quickest that this machine has"
    )
    models = parser.add_argument_group("hf: and openai:")
    models.add_argument(
        "--prompt", help="may hold {examples}, {lines} and {words}; default: five real examples"
    )
    models.add_argument(
        "--max-tokens",
        type=between(1, 100_000),
        metavar="N",
        help="default: from the examples' length",
    )
    models.add_argument("--endpoint", metavar="URL", help="such as http://127.0.0.1:8080/v1")
    models.add_argument(
        "--key-variable", metavar="NAME", help="the environment variable that holds the key"
    )
    models.add_argument(
        "--per-minute", type=between(1, 10**6), metavar="N", help="the most requests to send"
    )
