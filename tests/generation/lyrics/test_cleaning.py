import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.lyrics.cleaning import Cleaner
from generation.text import LONGEST_LINE, normalise

DROPPED = {
    "header": ["Typed by: Some Body", "ARTIST: Otter"],
    "address": ["mail me at otter@example.org", "www.example.org"],
    "page debris": ["You might also like", "See Otter Live", "Get tickets as low as $31"],
    "section label": ["[Verse 2: Otter]", "Chorus: repeat 2X", "(Hook)", "Verse One", "{Intro}"],
    "speaker label": ["[MC Kettle]", "MC Kettle:", "[Otter] + (Beetle)"],
    "repeat mark": ["(x2)", "repeat 4X", "*repeat*"],
    "words the typist missed": ["the otter [?] at night", "the ??? at night"],
    "too long for a line": ["otter " * 40],
    "not in the Latin alphabet": ["выдра поёт"],
    "no words": ["...", "* * *"],
}


@pytest.mark.parametrize(("reason", "line"), [(r, line) for r in DROPPED for line in DROPPED[r]])
def test_a_line_that_is_not_performed_is_dropped_and_ends_its_verse(reason, line):
    cleaner = Cleaner()
    assert cleaner.verses(f"one kettle\n{line}\ntwo otters", "") == [["one kettle"], ["two otters"]]
    assert +cleaner.dropped == {reason: 1}


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("\x1b[32mthe otter\x1b[0m sings", "the otter sings"),
        ("the otter sings (x2)", "the otter sings"),
        ("the otter sings [laughs] again", "the otter sings again"),
        ("the otter sings {*splash*}", "the otter sings"),
        (
            "Chorus: the otter sings along with all of the kettles",
            "the otter sings along with all of the kettles",
        ),
        ("Otter: I sing", "i sing"),  # the artist
        ("the otter singsYou might also like", "the otter sings"),
        ("th\u0435 \u043etter\u2005sings\u200b", "the otter sings"),
        ("the otter\u2019s song &amp; dance", "the otter's song & dance"),
        ("the otter\u00e2\u20ac\u2122s caf\u00c3\u00a9", "the otter's café"),
    ],
)
def test_debris_is_cut_out_of_a_line(line, kept):
    assert Cleaner().verses(line, "Otter") == [[kept]]


@pytest.mark.parametrize(
    "line",
    [
        "Verse after verse I pour the tea",
        "Hook a kettle on the wagon",
        "Bridge to the island, part of the plan",
        "Repeat after me, otter",
        "Listen: the kettle is on",
        "the otter sings (sings, sings)",
        "Song of the beetle in a 4x4",
        "See how the otters live it up",
    ],
)
def test_lyrics_that_look_like_labels_stay(line):
    assert Cleaner().verses(f"first line\n{line}", "MC Pebble") == [["first line", line.lower()]]


PIECES = [*"[](){}*:?x2 \n\n-'é&;<>", "Chorus", "otter", "Verse 1", "MC Pebble", "\u0435", "\u2019"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_gives_normalised_lines_and_every_line_is_accounted_for(text):
    cleaner = Cleaner()
    lines = [line for verse in cleaner.verses(text, "") for line in verse]
    assert all(line == normalise(line) and 0 < len(line) <= LONGEST_LINE for line in lines)
    assert len(lines) + cleaner.dropped.total() == cleaner.lines_read
