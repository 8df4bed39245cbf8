"""What all commands share: `--json`, one-line errors, and checked arguments."""

import json
import sys
from argparse import ArgumentTypeError, _ActionsContainer
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any, TypeVar

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import Error as DatabaseError

from barsorbots.errors import FIXABLE
from barsorbots.studies import prepare_database
from game.models import Study
from generation.workspace import STARTER

Number = TypeVar("Number", int, float)


def between(low: Number, high: Number) -> Callable[[str], Number]:
    """An argument type for a number of the same type as its limits."""

    def number(text: str) -> Number:
        if not low <= (value := type(low)(text)) <= high:
            raise ArgumentTypeError(f"must be from {low:,} to {high:,}")
        return value

    return number


# The fit reads these as real text, or as a blank.
NOT_GENERATOR_NAMES = ("real", "human", "na", "nan", "null")


def add_seed_argument(parser: CommandParser) -> None:
    parser.add_argument(
        "--seed",
        type=between(0, 2**32 - 1),
        default=0,
        help="the same one gives the same result (default: 0)",
    )


def add_corpus_argument(parser: CommandParser) -> None:
    parser.add_argument(
        "--corpus", default=STARTER, help="as import_corpus named it (default: starter)"
    )


def add_study_argument(parser: _ActionsContainer, *, required: bool = False) -> None:
    parser.add_argument(
        "--study",
        required=required,
        default=STARTER,
        metavar="SLUG",
        help="as in its address, /studies/SLUG" + ("" if required else " (default: starter)"),
    )


def open_study(slug: str) -> Study:
    prepare_database()
    studies = {study.slug: study for study in Study.objects.order_by("slug")}
    if slug not in studies:
        raise CommandError(f"There is no study {slug!r}. Choose from: {', '.join(studies)}.")
    return studies[slug]


class ProductCommand(BaseCommand):
    """Turns the errors that a user can fix into a message and a non-zero status."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--force-color", "--no-color", "--pythonpath", "--settings"),
        *("--traceback", "--verbosity", "--version"),
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except FIXABLE as error:
            raise CommandError(error) from error
        except DatabaseError as error:
            raise CommandError(f"The database cannot be used: {error}") from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None


class ReportingCommand(ProductCommand):
    """A command with a result, which it prints for people or as JSON."""

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print the result as JSON alone")
        return parser

    def report(self, **options: Any) -> tuple[object, str]:
        """Do the work. Return the result as data, and as text."""
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        with redirect_stdout(sys.stderr):  # whatever libraries print is not the result
            data, text = self.report(**options)
        self.stdout.write(json.dumps(data) if options["json"] else text)
