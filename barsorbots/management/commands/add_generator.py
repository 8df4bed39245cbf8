import re
from argparse import ArgumentTypeError
from typing import Any

from django.core.management.base import CommandParser

from barsorbots.auditing import launch_warnings
from barsorbots.management.base import (
    NOT_GENERATOR_NAMES,
    ReportingCommand,
    add_study_argument,
    between,
    open_study,
)
from barsorbots.management.generating import add_decoding_arguments, add_limit_argument
from barsorbots.writing import add_generator
from game.models import Snippet
from generation.harvesting import describe_rejections
from generation.outside.writing import ANY_GENERATOR


def generator_name(text: str) -> str:
    if (
        not re.fullmatch(r"[a-z0-9][\w.:+-]{0,99}", name := text.lower())
        or name in NOT_GENERATOR_NAMES
    ):
        raise ArgumentTypeError(
            "must be up to 100 letters, digits and .:+-_, and not a word for real text or none"
        )
    return name


class Command(ReportingCommand):
    help = (
        "Have a generator write snippets for a study. Run it again to finish or extend the stock."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        add_study_argument(parser, required=True)
        parser.add_argument("--generator", required=True, help=ANY_GENERATOR)
        parser.add_argument(
            "--name", type=generator_name, help="in exports and at the reveal; default: the model's"
        )
        parser.add_argument(
            "--count",
            type=between(1, 100_000),
            default=200,
            help="the stock to reach (default: 200)",
        )
        parser.add_argument(
            "--corpus",
            help="learn from this; default: the study's, or else real texts that are set aside",
        )
        add_limit_argument(parser)
        add_decoding_arguments(parser)

    def report(self, **options: Any) -> tuple[object, str]:
        generator = add_generator(
            study := open_study(options["study"]), options["generator"], options
        )
        stock, aside = (
            generator.snippets.order_by("id"),
            study.snippets.filter(use=Snippet.Use.TRAINING).count(),
        )
        provenance = {
            name: getattr(generator, name)
            for name in ("kind", "checkpoint_sha256", "decoding", "rejections")
        }
        result = {
            "generator": generator.name,
            "snippets": stock.count(),
            "set_aside": aside,
            **provenance,
        }
        lines = [
            *(f"{snippet.text}\n" for snippet in stock[:3]),
            f"{generator.name} has {result['snippets']:,} snippets; "
            f"rejected: {describe_rejections(generator.rejections)}.",
            f"Real texts set aside for generators to learn from, and never dealt: {aside:,}.",
        ]
        warnings = launch_warnings(study)
        return result | {"warnings": warnings}, "\n".join([*lines, *warnings])
