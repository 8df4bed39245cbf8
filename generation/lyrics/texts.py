"""Find the songs in a text: OHHLA files, Genius dumps and plain lyrics."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

LONGEST_SONG = 300  # lines; plain text with more is taken to be many songs, run together
_MOST_LINES_ABOVE_HEADER = 5


class RawSong(NamedTuple):
    artist: str
    title: str
    text: str
    marked: bool = True  # whether the file says where it starts and ends


_FIELD = r"[ \t\xa0]*(?:arti\w{1,3}|album|song|title|typed[ ]?by)[ \t\xa0]*:"
_HEADER = re.compile(rf"^(?:{_FIELD}.*(?:\n\n?|\Z)){{2,}}", re.IGNORECASE | re.MULTILINE)
_SONG_MARK = re.compile(
    r"<\|\w+\|>|(?:\d[\d.]{0,5}K?)?Embed(?:Share URLCopyEmbedCopy)?[ \t]*$", re.M
)
# "12 ContributorsTranslationsEspañolThe Title Lyrics", with the first line run on after it.
_LANGUAGE = (
    "Español|Português|Français|Deutsch|Italiano|Türkçe|Polski|Nederlands|English|Romanization"
    r"|[^\x00-\u024f](?: \(\w+\))?"
)
_GENIUS_TITLE = re.compile(
    rf"\s*(?:\d+ Contributors?)?(?:Translations(?:{_LANGUAGE})*)?"
    r"(?P<title>.{1,300}?) Lyrics(?![,.'?!]| +[^\s\[])(?:[^\[]{0,2000}?Read More)?"
)


def even_line_ends(text: str) -> str:
    text = re.sub(r"(?<!\r)\r++\n|\r", "\n", text) if "\r" in text else text
    if text.count("\n") > 6 and not re.search(r"\S[ \t]*\n[ \t]*\S", text):
        return re.sub(r"\n[ \t]*\n", "\n", text)  # double-spaced, not a verse to each line
    return text


def without_genius_page(text: str) -> tuple[str, str]:
    """The title that Genius puts before lyrics, if it is there, and the lyrics alone."""
    heading = _GENIUS_TITLE.match(text)
    title, lyrics = (heading["title"], text[heading.end() :]) if heading else ("", text)
    return title, _SONG_MARK.sub("", lyrics)


def _field(header: str, name: str) -> str:
    found = re.search(rf"^\s*(?:{name})\s*:(.*)", header, re.IGNORECASE | re.MULTILINE)
    return found[1] if found else ""


def _named_by(path: PurePath) -> str:
    return re.sub(r"(?i)^lyrics\W+|\W+lyrics$", "", path.stem.replace("_", " "))


def _plain_song(text: str, path: PurePath) -> RawSong:
    title, lyrics = without_genius_page(text)
    if not title and len(re.findall(r"\S.*", text)) > LONGEST_SONG:
        return RawSong(_named_by(path), "", lyrics, marked=False)
    artist, _, name = _named_by(path).rpartition(" - ")
    return RawSong(artist or path.parent.name.replace("_", " "), title or name, lyrics, bool(title))


def songs_in_text(text: str, path: PurePath) -> Iterator[RawSong]:
    """What the text does not say comes from its path: ARTIST/TITLE, or ARTIST for many songs."""
    text = even_line_ends(text)
    if headers := list(_HEADER.finditer(text)):
        above = text[: headers[0].start()]
        if len(re.findall(r"\S.*", above)) > _MOST_LINES_ABOVE_HEADER:
            yield _plain_song(above, path)
        ends = [*(header.start() for header in headers[1:]), len(text)]
        for header, end in zip(headers, ends, strict=True):
            artist, title = (_field(header[0], name) for name in (r"arti\w+", "song|title"))
            yield RawSong(artist, title, text[header.start() : end])
        return
    parts = [part for part in _SONG_MARK.split(text) if part.strip()]
    if len(parts) > 1:
        yield from (RawSong(_named_by(path), *without_genius_page(part)) for part in parts)
    else:
        yield _plain_song("".join(parts), path)
