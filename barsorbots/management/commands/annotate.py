from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from barsorbots.management.base import ReportingCommand
from generation.annotation import annotate


class Command(ReportingCommand):
    help = "Show each line's syllables, phonemes, rhyme key and length."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("lines", nargs="+", metavar="LINE", help="a line of verse, in quotes")

    def report(self, **options: Any) -> tuple[object, str]:
        notes = [annotate(line) for text in options["lines"] for line in text.splitlines() or [""]]
        text = "\n".join(
            f"{' '.join('-'.join(word) for word in note.syllables)}\n"
            f"  {' / '.join(' '.join(word) for word in note.phonemes)}\n"
            f"  rhyme {note.rhyme or 'none'}, {note.length} syllables (bucket {note.bucket})"
            for note in notes
        )
        return [asdict(note) for note in notes], text
