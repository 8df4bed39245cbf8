"""Tables 5 and 6, against figures worked out by hand."""

import json
import math
from dataclasses import replace
from itertools import cycle

import pytest

from generation.checkpoints import load_network, save_network
from generation.comparison import compare
from generation.comparison_report import describe_comparison
from generation.control import Conditions
from generation.corpus import Passage
from generation.sampling import Sampler
from generation.scorecard import write_scorecard
from generation.text import UNKNOWN

TRAINING = ["la la night", "la la la la sight", "la day", "la " * 11 + "day"]


def measure(network, monkeypatch, write):
    monkeypatch.setattr(Sampler, "sample", lambda _, asked: [[write(*r.template)] for r in asked])
    return Conditions(TRAINING).measure(Sampler(network), per_pairing=4, seed=0)


@pytest.mark.parametrize("network", ["syllable-conditioned"], indirect=True)
def test_every_line_counts_and_every_key_counts_alike(network, monkeypatch):
    endings = {
        "AY1": cycle(["la night", "la kite!", "la snow", f"la night{UNKNOWN}"]),
        "EY1": cycle(["la day"]),
    }
    control = measure(network, monkeypatch, lambda asked: next(endings[asked.rhyme]))
    assert (control.lines, control.accuracy_by_key) == (16, {"AY1": 0.5, "EY1": 1.0})
    assert control.all_keys.accuracy == 0.75
    assert control.all_keys.diversity == pytest.approx(math.log(2) / 2)
    assert control.all_keys.new_words == pytest.approx(2 / 12)  # kite
    assert control.length_difference == pytest.approx(((2 - 10 / 3) + (2 - 12)) / 2)
    assert control.length_accuracy == 0.5


def test_real_diversity_is_the_mean_entropy_of_each_keys_words():
    conditions = Conditions(TRAINING)
    assert conditions.real_diversity(conditions.keys, 50) == pytest.approx(math.log(2) / 2)


@pytest.mark.parametrize("generator", ["character", "syllable"])
def test_a_network_that_knows_nothing_pays_for_every_unit(
    generator, corpus, toy_checkpoint, tmp_path
):
    network = load_network(toy_checkpoint(generator))
    for weight in network.parameters():
        weight.data.zero_()
    save_network(path := tmp_path / "blank.safetensors", network, {})
    # Cut to three lines or to four, this is five letters and two syllables a line.
    corpus = replace(corpus, test=[Passage(0, ["otter"] * 4)])
    result = compare(corpus, {generator: path}, lines_per_pairing=1, seed=0)
    lines, choices = (result.held_out_characters + 1) / 6, len(network.vocabulary.symbols)
    units = lines * (6 if generator == "character" else 3)
    scores = result.generators[generator]
    assert lines in (3, 4)
    assert scores.bits_per_character == pytest.approx(units * math.log2(choices) / (6 * lines - 1))
    assert scores.perplexity == (pytest.approx(choices, 1e-5) if generator == "syllable" else None)


def test_the_tables_and_plots_are_saved(corpus, toy_checkpoint, tmp_path):
    checkpoints = {name: toy_checkpoint(name) for name in ("syllable", "rhyme-first")}
    result = compare(corpus, checkpoints, lines_per_pairing=10, seed=0)
    _, text = write_scorecard(
        corpus, checkpoints, tmp_path, lines_per_pairing=10, prompts=1, seed=0
    )
    assert text == describe_comparison(result)
    saved = json.loads((tmp_path / "evaluation.json").read_text())
    accuracy = saved["generators"]["rhyme-first"]["control"]["all_keys"]["accuracy"]
    assert accuracy > 0.9
    assert f"{accuracy:.2%}" in describe_comparison(result)
    assert {path.name for path in tmp_path.glob("table?.*g")} == {
        f"table{n}.{kind}" for n in (5, 6) for kind in ("png", "svg")
    }
