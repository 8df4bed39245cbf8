"""Tell what kind of file this is, and find its songs: JSON, tables, saved pages, or else text."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import PurePath
from typing import Any

from bs4 import BeautifulSoup, ParserRejectedMarkup

from commons.reading import UnreadableError, column_name, decode, delimited_rows, json_rows
from generation.lyrics.texts import RawSong, even_line_ends, songs_in_text, without_genius_page

# Column names, the likeliest meaning first.
_LYRICS = ("lyrics", "lyric", "song_lyrics", "text", "verse", "line")
_ARTIST = ("artist", "artist_name", "primary_artist", "artists", "rapper", "singer")
_TITLE = ("title", "song_title", "song_name", "song", "track_name", "track", "name")
_NESTED = ("songs", "tracks", "song", "data")  # lyricsgenius saves artists, albums and songs

_PAGE = re.compile(r"<(?:!doctype html|html|head|body|pre)\b", re.IGNORECASE)
_OTHER_FILES = {
    "it is a workbook. Save the sheet as CSV.": ".xlsx .xls .ods",
    "it is a document. Save it as plain text.": ".doc .docx .odt .pdf .rtf",
    "it is an archive that cannot be opened here. Unpack it first.": ".zip .gz .tgz .tar .7z .rar",
    "it is not a kind of file that holds lyrics.": ".css .js .py .svg .gif .jpg .jpeg .png .mp3",
}


def _name_in(record: Mapping[str, Any], columns: Iterable[str]) -> str:
    for value in map(record.get, columns):
        value = value.get("name") if isinstance(value, dict) else value
        if isinstance(value, list):
            value = ", ".join(map(str, value))
        if value is not None and (name := " ".join(str(value).split())):
            return name
    return ""


def _song_of(record: Mapping[str, Any], column: str, artist: str) -> RawSong:
    lyrics = record[column]
    if isinstance(lyrics, list):
        lyrics = "\n".join(map(str, lyrics))
    lyrics = even_line_ends(lyrics) if isinstance(lyrics, str) else ""
    if "\n" not in lyrics:
        lyrics = re.sub(r"(?:\\r)?\\n", "\n", lyrics)  # line ends that a script wrote out
    heading, lyrics = without_genius_page(lyrics)
    return RawSong(_name_in(record, _ARTIST) or artist, _name_in(record, _TITLE) or heading, lyrics)


def _songs_in_data(data: Any, artist: str = "") -> Iterator[RawSong]:
    if isinstance(data, list):
        for item in data:
            yield from _songs_in_data(item, artist)
    elif isinstance(data, dict):
        record = {column_name(key): value for key, value in data.items()}
        if column := next((name for name in _LYRICS if name in record), None):
            yield _song_of(record, column, artist)
        else:
            owner = _name_in(record, (*_ARTIST, "name")) or artist
            yield from _songs_in_data([record.get(key) for key in _NESTED], owner)


def _table(text: str) -> Iterator[dict[str, str]]:
    rows = (cells for _, cells in delimited_rows(text, [[column] for column in _LYRICS]))
    header = list(map(column_name, next(rows)))
    if repeated := [name for name in _LYRICS + _ARTIST + _TITLE if header.count(name) > 1]:
        raise UnreadableError(f"it has two columns named {repeated[0]}.")
    return (dict(zip(header, cells, strict=True)) for cells in rows if "".join(cells).strip())


def _songs_in_records(records: Iterable[Any]) -> list[RawSong]:
    """Some tables have a row for each line. Those rows are put back together."""
    songs: list[RawSong] = []
    rows = (song for record in records for song in _songs_in_data(record))
    for (artist, title, is_line), group in groupby(
        rows, key=lambda song: (song.artist, song.title, "\n" not in song.text.strip())
    ):
        if is_line:
            lines = "\n".join(song.text for song in group)
            songs.append(RawSong(artist, title, lines, marked=bool(title)))
        else:
            songs += group
    if not songs:
        raise UnreadableError("it has no record with lyrics in it.")
    return songs


def _parse_json(text: str) -> Iterable[Any]:
    """One value, or one to each line: people give both kinds both suffixes."""
    try:
        return [json.loads(text)]
    except (ValueError, RecursionError) as error:
        if re.match(r"\s*\{.*\}\s*\n\s*\{", text):
            return (record for _, record in json_rows(text))
        raise UnreadableError(f"it is not valid JSON ({error}).") from error


def _text_of_page(page: str) -> str:
    page = re.sub(r"(?i)<br\s*/?>\r?\n?", "\n", page)
    # For each < that opens no tag, the parser would search all the rest of the page.
    page = re.sub(r"<(?![^<>]*+>)", "&lt;", page)
    try:
        blocks = [
            pre for pre in BeautifulSoup(page, "html.parser")("pre") if not pre.find_parent("pre")
        ]
    except ParserRejectedMarkup:
        raise UnreadableError("it is a web page whose markup is broken. Save it as text.") from None
    if not blocks:
        raise UnreadableError("it is a web page without the <pre> block that holds OHHLA's lyrics.")
    return "\n\n".join(block.get_text() for block in blocks)


def read_songs(content: bytes, path: PurePath) -> list[RawSong]:
    """All of a file's songs, or an error: never only those before a fault."""
    suffix = path.suffix.lower()
    for reason, suffixes in _OTHER_FILES.items():
        if suffix in suffixes.split():
            raise UnreadableError(reason)
    if not (text := decode(content)).strip():
        raise UnreadableError("it is empty.")
    if suffix in (".csv", ".tsv"):
        return _songs_in_records(_table(text))
    if suffix in (".json", ".jsonl", ".ndjson"):
        return _songs_in_records(_parse_json(text))
    # OHHLA serves its pages under names that end in .txt.
    if suffix in (".html", ".htm") or _PAGE.search(text, 0, 2000):
        text = _text_of_page(text)
    return list(songs_in_text(text, path))
