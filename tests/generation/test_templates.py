from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.conditions import Condition, template_of
from generation.errors import GenerationError
from generation.sampling import load_sampler
from generation.snippets import SnippetSource
from generation.templates import Outline, Templates
from tests.generation.conftest import toy_verses

TEMPLATES = Templates(toy_verses(40, 0))


def draw(scheme="", rhymes=(), lengths=(), seed=0):
    return TEMPLATES.draw(Random(seed), Outline.parse(scheme, rhymes, lengths))


@given(st.text("ABCD", min_size=1, max_size=12), st.integers(0, 99))
def test_lines_share_a_rhyme_exactly_when_they_share_a_letter(scheme, seed):
    rhymes = [line.rhyme for line in draw(scheme, seed=seed)]
    assert len(set(zip(scheme, rhymes, strict=True))) == len(set(scheme)) == len(set(rhymes))


def test_a_scheme_as_people_type_it():
    assert draw("aa bb") == draw("A-A-B-B") == draw("AABB")


def test_rhymes_are_words_or_keys():
    corner, key = Condition("AO1-ER0", 8, "AO1 R N ER0"), Condition("AY1", 8)
    assert draw("ABA", ["Corner!", "ay1"], [8]) == [corner, key, corner]
    assert draw("", ["corner", "AY1"], [8]) == [corner, key]


def test_lengths_alone_set_the_number_of_lines():
    assert [line.length for line in draw(lengths=[5, 7, 5, 9, 9, 2])] == [5, 7, 5, 9, 9, 2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("1122", [], []), "letters"),
        (("A" * 33, [], []), "32 lines"),
        (("AA", ["day", "night"], []), "1 rhymes, not 2"),
        (("AABB", [], [8, 9]), "each of the 4"),
        (("", ["..."], []), "nothing to rhyme"),
    ],
)
def test_a_template_that_cannot_be_meant_is_refused(arguments, message):
    with pytest.raises(GenerationError, match=message):
        Outline.parse(*arguments)


def test_a_real_template_spells_out_only_the_rhymes_that_the_verse_has():
    template = template_of(["in the night", "by the lake", "out of sight", "over the lake"])
    assert [line.sound for line in template] == ["AY1 T", "", "AY1 T", ""]


@pytest.mark.parametrize(
    ("generator", "message"),
    [("syllable", "takes no template"), ("syllable-conditioned", "never saw a line end in AO1")],
)
def test_a_template_is_never_ignored(generator, message, corpus, toy_checkpoint):
    sampler, outline = load_sampler(toy_checkpoint(generator)), Outline.parse("", ["corner"], [])
    with pytest.raises(GenerationError, match=message):
        SnippetSource(corpus).generate(sampler, count=1, seed=0, outline=outline)
