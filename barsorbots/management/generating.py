"""The options that say which generators to use, and how to sample from them."""

from typing import Any

from django.core.management.base import CommandParser

from barsorbots.management.base import SEED, between
from generation.config import GENERATORS, PRECISIONS, TEMPERATURE
from generation.workspace import STARTER


def add_generator_arguments(parser: CommandParser, default: str = "all trained") -> None:
    parser.add_argument("--corpus", default=STARTER, help="default: starter")
    parser.add_argument(
        "--generator", action="append", choices=GENERATORS, help=f"repeatable; default: {default}"
    )


def add_decoding_arguments(parser: CommandParser) -> None:
    parser.add_argument("--seed", type=SEED, default=0, help="default: 0")
    parser.add_argument(
        "--temperature",
        type=between(0.1, 2.0),
        default=TEMPERATURE,
        help=f"the mean; each snippet draws its own (default: {TEMPERATURE})",
    )
    parser.add_argument("--top-k", type=between(1, 10**6), help="draw from the k likeliest symbols")
    parser.add_argument(
        "--top-p", type=between(0.01, 1.0), help="draw from the nucleus that has this probability"
    )
    parser.add_argument(
        "--precision", choices=PRECISIONS, help="default: the quickest that this machine has"
    )


def decoding_settings(options: dict[str, Any]) -> dict[str, Any]:
    """The keyword arguments of `SnippetSource.stock`."""
    from generation.decoding import Truncation  # torch is slow to import

    settings = {name: options[name] for name in ("count", "seed", "temperature", "precision")}
    return settings | {"truncation": Truncation(options["top_k"], options["top_p"])}
