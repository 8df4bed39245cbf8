import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.syllables import agreement, read_performed
from generation.annotation import annotate
from generation.conditions import LENGTH_BUCKETS, Condition, condition_of
from generation.errors import GenerationError
from generation.g2p import guess_phonemes
from generation.pronunciation import dictionary, pronounce, vowels
from generation.rhymes import mark_rhymes
from generation.syllables import syllabify
from generation.text import WORD, normalise
from generation.vocabulary import syllable_units
from tests.support import ROOT, outside_data


def test_the_papers_example():
    note = annotate("Unite around the corner")
    assert note.syllables == [("u", "nite"), ("a", "round"), ("the",), ("cor", "ner")]
    assert (note.rhyme, note.length) == ("AO1-ER0", 7)


@pytest.mark.parametrize(
    ("line", "rhyme"),
    [
        ("my daughter!", "AO1-ER0"),
        ("all the way down", "AW1"),
        ("a mystery", "IH1-ER0-IY0"),
        ("give me the", "IY1-AH0"),  # the last primary stress is in an earlier word
        ("the", "AH0"),
        ("...", ""),
    ],
)
def test_rhyme_key_runs_from_the_last_primary_stress(line, rhyme):
    assert condition_of(line).rhyme == rhyme


def test_punctuation_is_not_a_syllable():
    assert annotate("Well — stop, look... (and) listen!?").length == 6


def test_there_are_four_length_buckets():
    lengths = [1, 9, 10, 14, 15, 19, 20, 90]
    expected = ["<10", "<10", "10-14", "10-14", "15-19", "15-19", "20+", "20+"]
    assert [LENGTH_BUCKETS[Condition("", n).bucket] for n in lengths] == expected


SPLITS = """lit-tle ta-bles strange be-ing qui-et love-ly rhy-thm beau-ti-ful sing-ing mon-ster
fa-ther close-ly wan-ted shiz-zle roll-in' ca-fé some-thing a-way with-out did-n't"""


@pytest.mark.parametrize("split", SPLITS.split())
def test_syllable_boundaries(split):
    assert "-".join(syllabify(split.replace("-", ""))) == split


@pytest.mark.parametrize(
    ("word", "sound"),
    [
        ("makin", "M EY1 K IH0 N"),  # not the surname
        ("rollin'", "R OW1 L IH0 N"),
        ("playa", "P L EY1 AH0"),
        ("'cause", "K AH0 Z"),
        ("ev'ry", "EH1 V R IY0"),
        ("tryna", "T R AY1 N AH0"),
        ("sooo", "S OW1"),
        ("ca$h", "K AE1 SH"),
        ("l.a", "EH1 L EY1"),
        ("bmx", "B IY1 EH1 M EH1 K S"),
        ("mc's", "EH1 M S IY1 Z"),
    ],
)
def test_rap_spellings(word, sound):
    assert " ".join(pronounce(word)) == sound


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("'94", "ninety four"),
        ("1999", "nineteen ninety nine"),
        ("1,000", "one thousand"),
        ("357", "three fifty seven"),
        ("3rd", "third"),
        ("$20", "twenty dollars"),
        ("9's", "nines"),
        ("4ever", "four ever"),
    ],
)
def test_numbers_sound_as_they_are_said(written, said):
    assert condition_of(f"all {written}") == condition_of(f"all {said}")


def test_syllable_counts_agree_with_performed_rap():
    counts, _ = agreement(syllabify, read_performed(outside_data("rap-syllables.tsv")))
    assert counts >= 0.98


@given(st.from_regex(WORD, fullmatch=True).filter(lambda word: len(word) < 30))
def test_any_word_has_syllables_that_rejoin(word):
    assert "".join(syllabify(word)) == word


@given(st.from_regex(r"'?[a-z0-9éñ]{1,14}('[a-z]{1,2})?", fullmatch=True))
def test_syllables_rejoin_to_the_word(word):
    assert "".join(syllabify(word)) == word
    assert all(syllabify(word))


def test_dictionary_words_get_one_syllable_for_each_vowel_heard():
    words = [word for word in list(dictionary())[::40] if len(word) > 4]
    assert [word for word in words if len(syllabify(word)) != max(len(vowels(word)), 1)] == []


@given(st.text(max_size=40))
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


@given(st.text(st.sampled_from("ab eio'-—,.!?\"A’1"), max_size=30))  # noqa: RUF001
def test_syllable_units_rejoin_to_the_line(text):
    line = normalise(text)
    assert "".join(syllable_units(line)).removeprefix(" ") == line


def test_typography_is_evened_out():
    assert normalise("  \u2018Tis  LATE -- \u201cGo !\u201d\t") == '\'tis late—"go!"'


def test_the_network_agrees_with_cmudict_on_most_words():
    words = [word for word in list(dictionary())[::400] if word.isalpha()]
    guesses = zip(words, guess_phonemes(words), strict=True)
    agreed = sum(guess == tuple(dictionary()[word].split()) for word, guess in guesses)
    assert agreed / len(words) > 0.6


def test_unknown_words_need_neither_nltk_nor_g2p_ens_code():
    script = (
        "import sys; from generation.conditions import condition_of;"
        "print(condition_of('flibbering').length, {'nltk', 'g2p_en', 'torch'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert output.strip() == "3 set()"


def test_other_scripts_and_huge_lines_are_refused():
    with pytest.raises(GenerationError, match="only English"):
        annotate("你好 there")
    with pytest.raises(GenerationError, match="1000 characters"):
        annotate("la " * 500)


def test_rhymes_are_marked_by_group():
    lines = ["a kettle in the night,", "a wagon in the snow", "an otter out of sight!", "go, go"]
    marked = [(lines[n][start:end], group) for n, start, end, group in mark_rhymes(lines)]
    assert marked == [("night", 0), ("snow", 1), ("sight", 0), ("go", 1)]
    assert mark_rhymes(["a tear", "a friend", "..."]) == []
