"""Our own parsers on hostile text: each gives a result or a message, and never a traceback."""

import os
from contextlib import suppress
from pathlib import PurePath
from random import Random

from hypothesis import example, given, settings
from hypothesis import strategies as st

from commons.reading import UnreadableError
from generation.annotation import annotate
from generation.corpus import Passage
from generation.errors import GenerationError
from generation.lyrics.characters import even_characters
from generation.lyrics.cleaning import Cleaner
from generation.lyrics.formats import read_songs
from generation.next_line.asking import Asked
from generation.next_line.marking import mark_lines
from generation.pronunciation import prepare_lines
from generation.templates import MOST_LINES, Outline, Templates
from tests.generation.lyrics.conftest import verse

# For a longer hunt, set BARSORBOTS_FUZZ to a number of examples.
fuzzing = settings(max_examples=int(os.environ.get("BARSORBOTS_FUZZ", 150)))


def text_of(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=25).map("".join)


LYRICS = text_of(
    *("Artist: ", "Song: ", "Typed by: ", " Lyrics", "3 Contributors", "12Embed", "<|end|>"),
    *("<pre>", "</pre>", "<html>", "<![", "<!", "<br>", "&#", "&#x", ";", "[Chorus]", "MC: "),
    *("lyrics", "artist", "title", ",", "\t", '"', "\n", "\n\n", "\r", "the kettle", "9" * 40),
)
JSON = st.recursive(
    st.sampled_from(["null", "1", "1e999", "true", '""', '"a b\\nc"', '"\\ud83d x"', "9" * 5000]),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{','.join(items)}]")
        | st.dictionaries(
            st.sampled_from(["lyrics", "artist", "name", "songs", "title"]), inner
        ).map(
            lambda pairs: "{" + ",".join(f'"{key}":{value}' for key, value in pairs.items()) + "}"
        )
    ),
    max_leaves=8,
)
WORDS = text_of(
    *("night", "AY1", "AO1-ER0", "'", "$", ".", ",", "-", " ", "\n", "0", "1", "21st", "9" * 30),
    *("z", "'s", "in'", "a.", "\u00b2", "\u0663", "\u00bd", "\u0130", "\u591c", "\udcff"),
)


def assert_imports(content, suffix):
    with suppress(UnreadableError):
        for song in read_songs(content, PurePath(f"a/b{suffix}")):
            lines = [line for lines in Cleaner().verses(song.text, song.artist) for line in lines]
            prepare_lines(lines)
            # Half of a character could be neither hashed, printed nor stored.
            names = map(even_characters, (song.artist, song.title))
            assert "".join([*names, *lines]).encode().count(b"\0") == 0


@fuzzing
@given(LYRICS.map(str.encode) | st.binary(max_size=40), st.sampled_from([".txt", ".csv", ".html"]))
@example(b"<![Artist: >", ".html")
def test_any_lyrics_file(content, suffix):
    assert_imports(content, suffix)


@fuzzing
@given(st.lists(JSON, min_size=1, max_size=2))
def test_any_json(values):
    assert_imports("\n".join(values).encode(), ".json")


@fuzzing
@given(
    st.text("ABab -,/1\u00df", max_size=6) | st.text(max_size=40),
    st.lists(WORDS, max_size=3),
    st.lists(st.integers(1, 40), max_size=4),
)
def test_any_template(scheme, rhymes, lengths):
    with suppress(GenerationError):
        outline = Outline.parse(scheme, rhymes, lengths)
        template = Templates([Passage(0, verse(0, 12))]).draw(Random(0), outline)
        assert 0 < len(template) <= MOST_LINES
        assert {line.length for line in template} == set(lengths) or not lengths
        assert {line.rhyme for line in template} >= {rhyme.rhyme for rhyme in outline.rhymes}


@fuzzing
@given(WORDS)
def test_any_line(text):
    assert len(mark_lines(text.split("\n"))) == text.count("\n") + 1
    with suppress(GenerationError):
        note = annotate(text)
        assert len(note.syllables) == len(note.phonemes)
    with suppress(GenerationError):
        assert all(Asked.lines_in(text))
        assert " " not in Asked.rhyme_in(text)


def test_a_page_keeps_stray_brackets_and_gives_nested_blocks_once():
    [song] = read_songs(b"<pre>i <3 otters\n<pre>and < kettles</pre></pre>", PurePath("a.html"))
    assert song.text == "i <3 otters\nand < kettles"
