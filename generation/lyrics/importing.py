"""The whole import, in memory. Nothing is written here, so an interruption leaves nothing."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from commons.progress import progress
from commons.reading import UnreadableError
from generation.corpus import Corpus, Passage
from generation.errors import GenerationError
from generation.lyrics.characters import even_characters
from generation.lyrics.cleaning import Cleaner
from generation.lyrics.counts import Counts, count
from generation.lyrics.formats import read_songs
from generation.lyrics.repeats import Repeats
from generation.lyrics.songs import Song
from generation.lyrics.sources import find_sources
from generation.lyrics.splits import split_songs

_LONGEST_NAME = 120  # characters of an artist or a title
_MOST_FILES_NAMED = 10  # in an error; a report names them all


@dataclass
class Ledger:
    """Every line read is in the corpus or in `dropped_lines`."""

    files: int = 0
    lines_read: int = 0
    unreadable: dict[str, str] = field(default_factory=dict)  # each file's cause
    dropped_songs: Counter[str] = field(default_factory=Counter)
    dropped_lines: Counter[str] = field(default_factory=Counter)
    trimmed: Counter[str] = field(default_factory=Counter)  # parts cut out of lines


def _read(paths: Sequence[Path], ledger: Ledger) -> list[Song]:
    songs, cleaner = [], Cleaner()
    with ExitStack() as open_zips:
        for source in progress(find_sources(paths, open_zips), "Reading"):
            try:
                found = read_songs(source.read(), source.inner)
            except UnreadableError as error:
                ledger.unreadable[source.name] = str(error)
                continue
            ledger.files += 1
            for raw in found:
                artist, title = (
                    even_characters(n[:_LONGEST_NAME]) for n in (raw.artist, raw.title)
                )
                verses = [Passage(0, v, artist, title) for v in cleaner.verses(raw.text, artist)]
                songs += [Song(artist, title, verses, raw.marked)] * bool(verses)
                ledger.dropped_songs["no lyrics"] += not verses
    ledger.lines_read, ledger.trimmed = cleaner.lines_read, +cleaner.trimmed
    ledger.dropped_lines += cleaner.dropped
    return songs


def _without_repeats(songs: list[Song], ledger: Ledger) -> list[Song]:
    """Number the lines too. Of two copies, the one that a file gave a title is kept."""
    repeats, kept, number = Repeats(), [], 0
    songs.sort(key=lambda song: (not song.marked, song.is_collection))
    for song in progress(songs, "Finding repeats"):
        for index, verse in enumerate(song.verses):
            song.verses[index] = verse._replace(first_line=number)
            number += len(verse.lines)
        if verses := repeats.new_verses(song):
            kept.append(replace(song, verses=verses))
    ledger.dropped_songs += Counter(duplicate=len(songs) - len(kept))
    ledger.dropped_lines += repeats.dropped
    return kept


def import_lyrics(paths: Sequence[Path]) -> tuple[Corpus, Counts, Ledger]:
    ledger = Ledger()
    songs = _without_repeats(_read(paths, ledger), ledger)
    if not songs:
        causes = [f"Cannot read {name}: {cause}" for name, cause in ledger.unreadable.items()]
        dropped = [f"Lines dropped, {why}: {n:,}" for why, n in ledger.dropped_lines.items()]
        details = causes[:_MOST_FILES_NAMED] + dropped
        raise GenerationError(
            "\n".join(["No lyrics were found, so nothing was imported.", *details])
        )
    corpus, dropped_lines = split_songs(songs)
    ledger.dropped_lines += dropped_lines
    return corpus, count(corpus, songs), ledger
