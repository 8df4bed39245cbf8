from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from barsorbots.management.base import ReportingCommand
from barsorbots.storage import workspace


class Command(ReportingCommand):
    help = "Make a corpus from lyrics: files, folders or zips of text, pages, JSON or CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="PATH", help="a file, folder or zip"
        )
        parser.add_argument("--name", required=True, help="what --corpus will call it")
        parser.add_argument(
            "--replace", action="store_true", help="replace a different corpus of that name"
        )

    def report(self, **options: Any) -> tuple[object, str]:
        from generation.lyrics.importing import import_lyrics
        from generation.lyrics.report import describe_import

        name = options["name"]
        workspace().corpus_file(name)  # a bad name is refused before the work, not after it
        corpus, counts, ledger = import_lyrics(options["paths"])
        workspace().store_corpus(name, corpus, replace=options["replace"])
        for file, cause in ledger.unreadable.items():
            print(f"Left out {file}: {cause}")
        text = f"{describe_import(counts, ledger)}\n\nNext: train --corpus {name}"
        return asdict(counts) | vars(ledger), text
