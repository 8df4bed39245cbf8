from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation import gutenberg
from generation.corpus import Corpus, Passage, cut_snippets, without_lines
from generation.errors import GenerationError
from generation.starter import BLOCK_LINES, MARGIN_LINES, build_starter_corpus

STANZA = [
    "The kettle sang all through the night,",
    '"The _otter_ swam away--',
    "The lantern gave a little light",
    'Until the break of day."',
]


@given(st.integers(0, 40), st.integers())
def test_snippets_are_consecutive_lines_that_never_overlap(length, seed):
    verse = Passage(100, [str(number) for number in range(100, 100 + length)])
    cuts = list(cut_snippets([verse], Random(seed)))
    assert cuts or length < 4
    for first, lines, *_ in cuts:
        assert len(lines) in (3, 4)
        assert lines == [str(number) for number in range(first, first + len(lines))]
    used = [line for cut in cuts for line in cut.lines]
    assert len(used) == len(set(used))


def test_snippets_start_at_any_line():
    cuts = cut_snippets([Passage(0, ["line"] * 12)] * 200, Random(0))
    assert {cut.first_line for cut in cuts} == set(range(10))


def test_a_corpus_survives_saving(corpus, tmp_path):
    corpus.save(path := tmp_path / "corpus.json")
    assert Corpus.load(path) == corpus
    path.write_text(path.read_text().replace("corpus/2", "corpus/9"))
    with pytest.raises(GenerationError, match="corpus/9"):
        Corpus.load(path)


def test_a_corpus_in_the_first_format_opens(tmp_path):
    (path := tmp_path / "corpus.json").write_text(
        '{"format": "barsorbots-corpus/1", "splits": '
        '{"train": [[7, ["a", "b"]]], "validation": [], "test": [[20, ["c"]]]}}'
    )
    assert Corpus.load(path) == Corpus([Passage(7, ["a", "b"])], [], [Passage(20, ["c"])])


@given(st.sets(st.integers(0, 9)))
def test_taking_lines_out_never_makes_new_neighbours(numbers):
    pieces = list(without_lines(Passage(0, list("0123456789"), "Otter"), numbers))
    assert {int(line) for piece in pieces for line in piece.lines} == set(range(10)) - numbers
    for first, lines, artist, _ in pieces:
        assert (artist, lines) == ("Otter", list(map(str, range(first, first + len(lines)))))


def verses_from(*stanzas):
    source = [""] * MARGIN_LINES + [line for stanza in stanzas for line in [*stanza, ""]]
    return build_starter_corpus(source).train


def test_the_starter_keeps_plain_rhymed_verse_once():
    [verse] = verses_from(STANZA, [line.replace(",", ";") for line in STANZA])
    assert verse.first_line == MARGIN_LINES
    assert verse.lines[1] == "the otter swam away—"


@pytest.mark.parametrize(
    "spoiler",
    [
        "Thou art a lantern in the night",
        "the start of a line of prose at night",
        "A TITLE ABOUT THE NIGHT",
        "The gypsy sang all through the night",
        "In 1812 there was a fight",
        "A zorblatt sang all through the night",
    ],
)
def test_the_starter_drops_other_text(spoiler):
    assert verses_from([spoiler, *STANZA[1:]]) == []


def test_the_starter_drops_verse_without_rhyme():
    assert (
        verses_from([*STANZA[:2], "The lantern gave a little glow", "Until the morning came"]) == []
    )


def test_no_verse_straddles_two_blocks():
    corpus = build_starter_corpus([""] * (5 * BLOCK_LINES - 2) + STANZA)
    assert corpus == Corpus([], [], [])


def test_a_changed_source_file_is_refused(tmp_path, monkeypatch):
    (tampered := tmp_path / "data.pkl.compress").write_bytes(b"something else")
    monkeypatch.setattr(gutenberg, "corpus_file", lambda: tampered)
    with pytest.raises(GenerationError, match="not the expected file"):
        gutenberg.read_lines()
