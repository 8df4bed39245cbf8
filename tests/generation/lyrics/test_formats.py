"""The same two songs, in every form that people have them."""

import csv
import io
import json
import os
from zipfile import ZipFile

import pytest

from generation.errors import GenerationError
from generation.lyrics import sources
from generation.lyrics.importing import import_lyrics
from tests.generation.lyrics.conftest import lyrics, songs_of, verse

ARTIST = "MC Café"
SONGS = {"Kettle Song": [verse(1), verse(2)], "Otter, Again": [verse(3), verse(4)]}
EXPECTED = {(ARTIST, title): verses for title, verses in SONGS.items()}
TEXTS = {title: lyrics(*verses) for title, verses in SONGS.items()}
ROWS = [{"artist": ARTIST, "title": title, "lyrics": text} for title, text in TEXTS.items()]


def ohhla(title):
    header = f"Artist: {ARTIST}\nAlbum:  Pond\nSong:   {title}\nTyped by: a.typist@example.org"
    return f"{header}\n\n{TEXTS[title]}\n"


def genius(title):
    first, second = map("\n".join, SONGS[title])
    return f"3 Contributors{title} Lyrics[Verse 1]\n{first}\nYou might also like[Hook]\n{second}12Embed"  # noqa: E501


def table(rows, header=None, delimiter=","):
    writer = csv.writer(file := io.StringIO(), delimiter=delimiter)
    writer.writerows([header or rows[0], *(row.values() for row in rows)])
    return file.getvalue()


def zipped(files):
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


BY_LINE = [row | {"lyrics": line} for row in ROWS for line in row["lyrics"].split("\n")]
SHEET = table(ROWS, ["Artist Name", "SONG", "Lyrics"], ";")
FORMS = {
    "OHHLA": {f"{n}.txt": ohhla(title) for n, title in enumerate(SONGS)},
    "OHHLA in one file": {"all.txt": "\n".join(map(ohhla, SONGS))},
    "OHHLA from Windows": {
        "a.txt": "".join(map(ohhla, SONGS)).replace("\n", "\r\n").encode("cp1252")
    },
    "OHHLA pages": {
        f"{n}.txt": f"<html><body><h1>Menu</h1><pre>\n{ohhla(title)}</pre><p>Adverts</p></body>"
        for n, title in enumerate(SONGS)
    },
    "Genius text": {f"{ARTIST}.txt": "\n\n".join(map(genius, SONGS))},
    "lyricsgenius": {
        "Lyrics_x.json": json.dumps(
            {"name": ARTIST, "songs": [{"title": t, "lyrics": genius(t)} for t in SONGS]}
        )
    },
    "JSON Lines": {"a.jsonl": "\n\n".join(map(json.dumps, ROWS))},
    "JSON list": {"a.JSON": json.dumps(ROWS)},
    "JSON list as JSON Lines": {"a.jsonl": json.dumps(ROWS, indent=1)},
    "CSV": {"a.csv": table(ROWS)},
    "CSV from a spreadsheet": {"a.csv": f"My songs;;\r\n;;\r\n{SHEET};;\r\n".encode("utf-8-sig")},
    "TSV in UTF-16": {"a.tsv": table(ROWS, delimiter="\t").encode("utf-16")},
    "a row for each line": {"a.csv": table(BY_LINE)},
    "padded names": {
        "a.csv": table(
            [r | {"title": r["title"] + " \xa0"[: n % 3]} for n, r in enumerate(BY_LINE)]
        )
    },
    "plain text in folders": {f"{ARTIST}/{title}.txt": text for title, text in TEXTS.items()},
    "plain text by name": {f"{ARTIST} - {title}.txt": text for title, text in TEXTS.items()},
    "a zip from a Mac": {
        "a.zip": zipped({"x/a.csv": table(ROWS), "__MACOSX/x/._a.csv": b"\0", "x/.DS_Store": b"\0"})
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_songs(form, imported):
    corpus, _, ledger = imported(FORMS[form])
    assert (songs_of(corpus), ledger.unreadable) == (EXPECTED, {})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.txt", b"\x00\x01\x02binary\x00", "not text"),
        ("b.txt", " \n", "empty"),
        ("b.json", json.dumps(ROWS)[:-9], "not valid JSON"),
        ("b.json", "[" * 100_000, "not valid JSON"),
        ("b.json", '{"songs": [1, null]}', "no record with lyrics"),
        ("b.jsonl", json.dumps(ROWS[0] | {"lyrics": lyrics(verse(9))}) + "\n{", "row 2"),
        ("b.csv", "artist,words\na,b", "no column named lyrics"),
        ("b.csv", 'lyrics\n"a stray mark', "quotation mark"),
        ("b.csv", "lyrics,Lyrics\na,b", "two columns"),
        ("b.html", "<html><p>no lyrics</p>", "<pre>"),
        ("b.xlsx", b"PK", "Save the sheet as CSV"),
        ("b.zip", b"PK and no more", "not a zip"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_file_is_named_and_none_of_it_is_kept(name, content, cause, imported):
    corpus, _, ledger = imported({"a.csv": table(ROWS), name: content})
    [(file, why)] = ledger.unreadable.items()
    assert (file.endswith(name), cause in why, songs_of(corpus)) == (True, True, EXPECTED)


def test_with_nothing_readable_the_error_gives_the_causes(imported):
    with pytest.raises(GenerationError, match=r"(?s)nothing was imported.*a\.pdf: it is a doc"):
        imported({"a.pdf": b"%PDF"})


def test_a_missing_path_is_an_error(tmp_path):
    with pytest.raises(GenerationError, match="no file or folder"):
        import_lyrics([tmp_path / "nowhere"])


def test_pipes_and_looping_links_are_named_and_not_read(imported, tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert len(imported(FORMS["CSV"])[2].unreadable) == 2


def test_a_zip_member_is_limited_by_its_unzipped_size(imported, monkeypatch):
    monkeypatch.setattr(sources, "LARGEST_FILE", 5000)
    ledger = imported({"a.zip": zipped({"a.csv": table(ROWS), "b.txt": "la " * 2000})})[2]
    assert ["over the limit" in why for why in ledger.unreadable.values()] == [True]


@pytest.mark.parametrize("limit", ["LARGEST_IMPORT", "MOST_FILES"])
def test_too_much_is_refused_before_any_is_read(limit, imported, monkeypatch):
    monkeypatch.setattr(sources, limit, 1)
    monkeypatch.delattr(sources.Source, "read")
    with pytest.raises(GenerationError, match="over the limit"):
        imported(FORMS["OHHLA"])
