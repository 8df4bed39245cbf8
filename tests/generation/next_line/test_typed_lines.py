import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.errors import GenerationError
from generation.next_line.asking import Asked
from generation.next_line.language import check_english
from generation.next_line.marking import mark_lines
from generation.next_line.networks import load_network
from generation.pronunciation import forget_words, pronounce
from tests.support import ROOT


def marks(*lines):
    parts = [part for line in mark_lines(lines) for part in line.parts]
    return {part.text: (part.rhyme, part.group) for part in parts if part.rhyme}


def test_rhymes_of_each_kind_are_grouped_by_their_vowels():
    assert marks("The cat in a hat by NIGHT,", "", "we wait for the light!", "it\u2019s time") == {
        "cat": ("internal", 0),
        "hat": ("internal", 0),
        "NIGHT": ("end", 1),
        "light": ("end", 1),
        "time": ("near", 1),
    }


@pytest.mark.parametrize(
    "lines",
    [
        ["all night", "dark knight", "that night"],
        ["he and me and she go"],
        ["a day", "one", "two", "three", "four", "we stay"],
        ["[Verse day]", "we stay"],
    ],
)
def test_repeats_small_words_far_lines_and_headings_do_not_rhyme(lines):
    assert marks(*lines) == {}


def test_alliteration_goes_by_sound_and_syllables_are_counted():
    [line] = mark_lines(["Phones for the fine cities, 21 kings"])
    found = [part.text[: part.alliteration] for part in line.parts if part.alliteration]
    assert (found, line.syllables) == (["Ph", "f"], 10)


@given(
    st.lists(st.text(max_size=30) | st.text("an'\u2019 .$1[]\u0130\ufb01", max_size=12), max_size=4)
)
def test_parts_rejoin_to_what_was_typed(lines):
    assert ["".join(part.text for part in line.parts) for line in mark_lines(lines)] == lines


@pytest.mark.parametrize(
    "typed",
    [
        "one day\ntwo nights\nthree",
        "[Chorus]\r\nOne  Day\r\n  TWO nights \r\nthree\r\n\r\n",
        "an earlier verse\nof two lines\n\none day\ntwo nights\nthree\n\n[Verse 2]",
        "one day\n\ntwo nights\n\nthree\n",
    ],
)
def test_the_last_verse_is_followed_however_it_was_typed(typed):
    assert Asked.lines_in(typed) == ["one day", "two nights", "three"]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "Write a line first"),
        (" \n?!\n[Intro]", "Write a line first"),
        ("la " * 70, "Line 1 has 210 characters"),
        ("la\n" * 65, "over 64 lines"),
        ("a" * 10**6, "over 4,000 characters"),
    ],
    ids=range(5),
)
def test_empty_and_long_input_is_refused(typed, message):
    with pytest.raises(GenerationError, match=message):
        Asked.lines_in(typed)


def test_a_rhyme_is_the_last_word_typed():
    assert [Asked.rhyme_in(text) for text in ("", " All NIGHT! ")] == ["", "night"]
    for text in ("?", "\u591c"):
        with pytest.raises(GenerationError, match="Give an English word"):
            Asked.rhyme_in(text)


def test_other_languages_are_refused_and_slang_is_not():
    known = load_network(ROOT / "fixtures/weights/phoneme.safetensors").vocabulary
    for line in ("yo", "tryna flex wit da homies", "skrrt skrrt in the lambo", "hola, it's me"):
        check_english([line], known)
    for line in (
        "\u044f \u0438\u0434\u0443 \u0434\u043e\u043c\u043e\u0439",
        "\u591c\u306e\u8857",
        "quiero caminar contigo por la ciudad",
        "wir laufen durch die nacht nach hause",
        "je marche seul dans les rues ce soir",
    ):
        with pytest.raises(GenerationError, match="does not look like English"):
            check_english([line], known)


def test_a_public_worker_forgets_words_without_changing_them():
    before = pronounce("florpish")
    forget_words(most=0)
    assert pronounce.cache_info().currsize == 0
    assert pronounce("florpish") == before
