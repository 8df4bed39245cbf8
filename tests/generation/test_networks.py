"""The networks, including each fault that the paper's own code has."""

import math
from dataclasses import replace

import pytest
import torch

from generation.conditions import Condition, with_sound
from generation.config import PAPER_GENERATORS, Config, config_for
from generation.cues import Cues
from generation.evaluation import HeldOut
from generation.networks import build_network
from generation.text import UNKNOWN
from generation.vocabulary import Vocabulary
from tests.generation.conftest import nats


def test_every_weight_gets_a_gradient_including_the_character_encoder(network, corpus):
    nats(network.train(), *(verse.lines for verse in corpus.train[:4])).sum().backward()
    starved = [n for n, w in network.named_parameters() if w.grad is None or not w.grad.any()]
    assert starved == []
    if network.config.scale == "hierarchical":
        assert network.encoder.weight_ih_l0_reverse.grad.any()


def test_no_state_crosses_rows_or_batches(network, corpus):
    snippets = [verse.lines[: 2 + n % 3] for n, verse in enumerate(corpus.train[:6])]
    together = nats(network, *snippets)
    alone = torch.cat([nats(network, lines) for lines in snippets])
    torch.testing.assert_close(together, alone)
    torch.testing.assert_close(nats(network, *reversed(snippets)).flip(0), together)


def test_training_carries_state_from_line_to_line(network, corpus):
    first, second = corpus.train[0].lines[:2]
    apart = nats(network, [first], [second]).sum()
    assert abs(nats(network, [first, second]) - apart) > 1e-3


def test_bits_per_character_counts_displayed_characters_only(network):
    lines = ["the otter", "a kettle."]  # 19 characters, with the line break
    for weight in network.parameters():
        torch.nn.init.zeros_(weight)  # every choice is now uniform, so the cost is known exactly
    symbols = len(network.vocabulary.symbols)
    choices, options = {
        "character": (20, symbols),
        "syllable": (9, symbols),  # the ot ter END a ket tle . END
        "hierarchical": (22 + 9, symbols + 1),  # the characters of those, and a mark after each
    }[network.config.scale]
    expected = choices * math.log2(options) / 19
    assert HeldOut([lines], network.cues).bits_per_character(network) == pytest.approx(
        expected, rel=1e-5
    )


def test_an_unseen_syllable_is_paid_for_letter_by_letter(corpus):
    vocabulary = Vocabulary.learn(corpus.train[0].lines * 2, config_for("syllable", "quick"))
    assert vocabulary.units("tat ж") == [" ", "t", "a", "t", " ", UNKNOWN]


def test_the_cues_move_along_the_rhyme_and_count_down(corpus):
    config = config_for("rhyme-first", "quick")
    cues = Cues(config, Vocabulary.learn(corpus.train[0].lines, config))

    def at(line, written):
        record = cues.records([replace(with_sound(line), length=5)])
        return cues.at(record, torch.tensor([written]))[0].tolist()

    assert [at("corner", written)[-1] for written in range(7)] == [5, 4, 3, 2, 1, 0, 0]
    assert at("corner", 1)[1:-1] == at("born", 0)[1:-1] != at("bore", 0)[1:-1]
    assert at("corner", 2)[1:-1] == at("born", 1)[1:-1]  # nothing more is asked of either
    endless = cues.records([Condition("-".join(["AY1"] * 30), 90)])
    assert (cues.at(endless, torch.tensor([70]))[:, :-1] < cues.table_sizes[0]).all()


@pytest.mark.parametrize("generator", PAPER_GENERATORS)
def test_the_papers_six_have_none_of_the_additions(generator):
    config = config_for(generator, "paper")
    assert config == Config(config.scale, config.conditioned)
    assert not any([config.guided_decoder, config.countdown, config.backward, config.practice])


def test_the_paper_preset_has_the_stated_sizes(corpus):
    config = config_for("character-conditioned", "paper")
    network = build_network(config, Vocabulary.learn(corpus.train[0].lines, config))
    sizes = [(layer.input_size, layer.hidden_size) for layer in network.layers]
    assert sizes == [(100 + 2 * 100, 640), (640, 640)]
