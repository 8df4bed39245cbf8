"""Repeats, splits and counts."""

import json
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.lyrics.counts import Spread
from generation.lyrics.importing import import_lyrics
from generation.text import bare_words
from tests.generation.lyrics.conftest import import_files, lyrics, songs_of, verse
from tests.support import outside_data


def song(title, *verses, artist="Otter"):
    return {"artist": artist, "title": title, "lyrics": lyrics(*verses)}


def as_file(*songs):
    return {"songs.json": json.dumps(songs)}


def words_of(split):
    return {tuple(bare_words(line)) for passage in split for line in passage.lines}


def assert_sound(corpus, counts, ledger):
    assert not words_of(corpus.train) & words_of(corpus.validation + corpus.test)
    titles = [{(v.artist, v.title) for v in split if v.title} for split in vars(corpus).values()]
    assert sum(map(len, titles)) == len(set().union(*titles))
    assert ledger.lines_read == counts.lines + ledger.dropped_lines.total()


def test_a_chorus_is_kept_once(imported):
    chorus = verse(0, 4)
    corpus, _, ledger = imported(as_file(song("A", chorus, verse(1), chorus, verse(2) + chorus)))
    assert songs_of(corpus) == {("Otter", "A"): [chorus, verse(1), verse(2)]}
    assert ledger.dropped_lines == {"repeated chorus": 8}


def test_another_typists_copy_is_a_duplicate(imported):
    first = verse(1, 40)
    second = [line.replace("otter", "udder").title() + "!" for line in first]
    corpus, _, ledger = imported(as_file(song("A", first), song("B", second, artist="Udder")))
    assert (list(songs_of(corpus)), ledger.dropped_songs) == ([("Otter", "A")], {"duplicate": 1})


def test_a_remix_keeps_its_new_verses_and_the_split_of_its_original(imported):
    songs = [song(f"Song {n}", verse(n), verse(100 + n)) for n in range(40)]
    remixes = [song(f"Song {n} (Remix)", verse(n), verse(200 + n, 20)) for n in range(40)]
    corpus, _, _ = imported(as_file(*songs, *remixes))
    assert songs_of(corpus)["Otter", "Song 7 (Remix)"] == [verse(207, 20)]
    for split in vars(corpus).values():
        titles = {passage.title for passage in split}
        assert titles == {t.removesuffix(" (Remix)") + s for t in titles for s in ("", " (Remix)")}
        assert titles


def test_the_order_of_the_songs_does_not_change_the_split(imported):
    songs = [song(f"Song {n}", verse(n)) for n in range(50)]
    held_out = [words_of(imported(as_file(*order))[0].test) for order in (songs, songs[::-1])]
    assert held_out[0] == held_out[1] != set()


def test_text_without_song_boundaries_holds_out_its_end_beyond_a_margin(imported):
    lines = verse(0, 2000)
    corpus, counts, _ = imported({"MC_Pebble.txt": "\n".join(lines)})
    assert corpus.test[-1].lines[-1] == lines[-1]
    assert corpus.validation[0].first_line - counts.splits["train"] >= 100
    assert (corpus.test[0].artist, counts.collections) == ("MC Pebble", 1)


@settings(max_examples=40)
@given(st.lists(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 9)), min_size=1), min_size=1))
def test_nothing_held_out_is_trained_on_and_every_line_is_accounted_for(plans):
    """Verses with one seed start alike, so these songs borrow from each other all the time."""
    songs = [song(f"Song {n}", *(verse(*v) for v in plan)) for n, plan in enumerate(plans)]
    with tempfile.TemporaryDirectory() as folder:
        assert_sound(*import_files(Path(folder), as_file(*songs)))


def test_tables_1_and_2(imported):
    _, counts, _ = imported(
        as_file(
            song("A", ["one two", "three, four!"], artist="The Otters"),
            song("B", ["five six", "seven eight nine ten"], artist="otters f/ Beetle"),
            song("C", ["one eleven", "twelve one two three four five"], artist="Beetle"),
        )
    )
    assert (counts.songs, counts.artists, counts.words, counts.vocabulary) == (3, 2, 18, 12)
    assert counts.words_per_song == Spread(6, 2)
    assert counts.songs_per_artist == Spread(1.5, pytest.approx(0.5**0.5))
    assert counts.words_per_artist == Spread(9, pytest.approx(2**0.5))


def test_real_corpora_come_out_clean_credited_and_apart():
    names = ("ohhla", "genius-text", "genius-json", "plain")
    corpus, counts, ledger = import_lyrics([outside_data(f"rap-{name}.zip") for name in names])
    assert_sound(corpus, counts, ledger)
    assert (ledger.unreadable, counts.words > 2_400_000) == ({}, True)
    verses = corpus.train + corpus.validation + corpus.test
    assert sum(not passage.artist for passage in verses) < len(verses) / 200
    debris = re.compile(r"[\[\]]|\dembed|you might also like|typed by:|\w@\w+\.\w|<br|&amp;")
    assert [line for passage in verses for line in passage.lines if debris.search(line)] == []
