import json

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from generation.config import NEXT_LINE_MODELS, Truncation
from generation.errors import GenerationError
from generation.next_line.asking import METHODS, Asked
from generation.next_line.contexts import Context, script_for
from generation.next_line.decoders import Decoder, Dice
from generation.next_line.drafts import Drafts, begin
from generation.next_line.evaluation import rhyme_density
from generation.next_line.lexicon import FIRST_PHONEME, SYMBOLS, Lexicon
from generation.next_line.matching import Matcher
from generation.next_line.networks import load_network
from generation.next_line.suggesting import Suggester
from generation.next_line.verses import VerseSampler
from generation.pronunciation import pronounce
from generation.rhymes import sounds_rhyme
from generation.sampling import Request
from generation.scorecard import write_scorecard
from generation.text import WORD
from tests.generation.next_line.conftest import OPENINGS, untrained

GIVEN = ["the otter sings at night,"]
LEXICON = Lexicon.learn(["stand stand strand sand band stump stamp it coon moon soon noon"], 1)


def last_word(line):
    return WORD.findall(line)[-1]


@pytest.mark.parametrize(
    ("sound", "word"),
    [
        ("S T AE1 N D", "stand"),
        ("S T AH1 N D", "stand"),  # the middle goes first, though stump is as near
        ("S T R OW1 N D", "strand"),
        ("B R UW1 D", "band"),  # both ends are kept while they can be
        ("ZH UW1 T", "it"),  # and then the rhyme's end
    ],
)
def test_the_fuzzy_match_works_from_the_inside_out(sound, word):
    assert Matcher(LEXICON).nearest(tuple(sound.split())) == pronounce(word)


@given(st.lists(st.sampled_from(SYMBOLS[FIRST_PHONEME:]), min_size=1, max_size=14))
def test_any_sound_matches_some_word(sound):
    assert Matcher(LEXICON).nearest(tuple(sound)) in LEXICON.by_sound


def test_rhymes_leave_out_the_word_and_slurs():
    known, listed, _ = Matcher(LEXICON).rhymes("moon")
    assert set(known.values()) == {"soon", "noon"}
    assert {"spoon", "balloon"} <= set(listed.values())
    assert not {"moon", "coon"} & set(listed.values())


@pytest.mark.parametrize(
    ("model", "method"), [*(("phoneme", m) for m in METHODS), ("word-lstm", "sample")]
)
def test_a_decoder_feeds_back_what_it_writes(rhymed, trained, model, method):
    """Hot, so that many words need the fuzzy match. Each line must cost what training would say."""
    network = load_network(trained(model)).requires_grad_(False)
    context = Context(network, GIVEN)
    drafts = begin(network, context.opening.repeat(12, 0), [s.repeat(12, 1) for s in context.state])
    dice = Dice(range(12), [3.0] * 12, Truncation())
    ended = Drafts.joined([end for _, end in Decoder(network).write(drafts, dice, method, 30)])
    assert len(ended) > 3
    assert all(word in network.vocabulary for words in ended.words for word in words)
    script = script_for(network, list(map(" ".join, ended.words)))
    assert torch.allclose(ended.nats, context.nats(script, np.arange(len(ended))), rtol=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_suggestions_are_distinct_words_with_their_sounds(writer, method):
    asked = Asked(GIVEN, count=3, method=method)
    found = Suggester(writer).suggest(asked)
    assert found == Suggester(writer).suggest(asked)
    assert len({suggestion.line for suggestion in found}) == 3
    for suggestion in found:
        words = WORD.findall(suggestion.line)
        assert words[-1] != "night"
        assert suggestion.phonemes == [list(pronounce(word)) for word in words]


def test_it_learns_to_finish_a_couplet(writer):
    for end, rhymes in (("night", {"light", "kite"}), ("hay", {"day", "clay"})):
        [top] = Suggester(writer).suggest(Asked([f"we saw two {end},"], count=1, free=True))
        assert last_word(top.line) in rhymes


def test_lines_are_steered_only_to_a_rhyme_that_is_still_open(rhymed):
    suggester = Suggester(untrained("phoneme", rhymed))
    [top] = suggester.suggest(Asked(["a night", "a light", "in the snow"], count=1))
    assert last_word(top.line) in ("crow", "dough")
    assert suggester._open_rhymes([("snow",), ("night",), ("kite",)]) == {}


def test_snippets_have_homophones_and_punctuation_from_their_context(writer):
    requests = [Request(4 * seed, 0.3, [None] * (3 + seed % 2)) for seed in range(12)]
    snippets = VerseSampler(writer).sample(requests, Truncation())
    assert list(map(len, snippets)) == [3, 4] * 6
    assert {line.rsplit(" ", 1)[0] for lines in snippets for line in lines} == set(OPENINGS)
    assert {"".join(line[-1] for line in lines[:3]) for lines in snippets} == {",.,"}
    assert VerseSampler(writer).sample(requests[5:7], Truncation()) == snippets[5:7]


@pytest.mark.parametrize("word", ["snow", "grey", "knight", "river"])
def test_an_asked_rhyme_is_met_from_the_lexicon_or_else_the_dictionary(writer, word):
    found = Suggester(writer).suggest(Asked(GIVEN, count=2, rhyme=word))
    assert [sounds_rhyme(pronounce(word), pronounce(last_word(s.line))) for s in found] == [
        True
    ] * 2


def test_a_word_with_no_rhyme_gets_a_message(writer):
    with pytest.raises(GenerationError, match="rhymes with 'orange'"):
        Suggester(writer).suggest(Asked(GIVEN, rhyme="orange"))


def test_an_untrained_network_still_writes_only_words(rhymed):
    network = untrained("phoneme", rhymed)
    for suggestion in Suggester(network).suggest(Asked(GIVEN, count=2, rhyme="day")):
        assert all(word in network.vocabulary for word in WORD.findall(suggestion.line))


def test_rhyme_density_is_the_mean_longest_run_of_vowels():
    # "slow" ends a run of one vowel with "old", and "trains" a run of two with "old days".
    assert rhyme_density(["old days"], "slow trains") == 1.5
    assert rhyme_density(["days"], "days") == 0


def test_the_evaluation_sets_the_model_beside_its_baselines(rhymed, trained, tmp_path):
    checkpoints = {model: trained(model) for model in NEXT_LINE_MODELS}
    _, text = write_scorecard(rhymed, checkpoints, tmp_path, lines_per_pairing=1, prompts=8, seed=0)
    saved = json.loads((tmp_path / "evaluation.json").read_text())["next_line"]
    loss = {name: model["loss"]["per_symbol"] for name, model in saved["models"].items()}
    assert loss["phoneme-leaky"] < loss["phoneme"] < 0.3
    assert saved["models"]["phoneme-leaky"]["unsteered"] is None
    assert saved["asked_to_rhyme"]["end_rhymes"] == 1
    assert saved["candidates"] < 32  # all that this corpus has
    assert f"{loss['phoneme']:.3f}" in text
    assert (tmp_path / "phonemes.png").stat().st_size > 10_000
