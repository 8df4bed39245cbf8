"""The options that say which guesses to analyse, and where the results go."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.utils.text import slugify

from barsorbots.management.base import add_seed_argument, add_study_argument
from commons.progress import progress
from game.export import round_rows
from game.models import Study

if TYPE_CHECKING:
    import pandas as pd


def add_guess_arguments(parser: CommandParser, results: str) -> None:
    source = parser.add_mutually_exclusive_group()
    add_study_argument(source)
    source.add_argument(
        "--input",
        type=Path,
        metavar="FILE",
        help="an export, the paper's file, or any table with participant, generator, correct",
    )
    parser.add_argument(
        "--output", type=Path, metavar="DIR", help=f"default: {results}/NAME in the data folder"
    )
    add_seed_argument(parser)


def load_guesses(source: Path | Study, also: Collection[str]) -> "pd.DataFrame":
    from analysis.guesses import guesses_from_rows, read_guesses  # pandas is slow to import

    if isinstance(source, Path):
        return read_guesses(source.expanduser(), also)
    return guesses_from_rows(progress(round_rows(source), "Reading rounds"), also)


def results_folder(options: dict[str, Any], results: str) -> Path:
    """Made now, so that a folder that cannot be written fails before the work."""
    name = slugify(options["input"].stem) if options["input"] else options["study"]
    folder: Path = (options["output"] or settings.DATA_DIR / results / name).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    return folder
