"""The networks and the sampler, including each fault that the paper's own code has."""

import math

import pytest
import torch

from generation import sampling
from generation.batches import Batch, encode_line
from generation.conditions import Condition, condition_of
from generation.config import config_for
from generation.evaluation import bits_per_character
from generation.networks import build_network
from generation.sampling import Request, pick, sample
from generation.text import UNKNOWN
from generation.vocabulary import LINE_END, Vocabulary


def nats(network, *snippets):
    rows = [[encode_line(line, network.vocabulary) for line in lines] for lines in snippets]
    return network(Batch.of(rows, network.device))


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


def test_sampling_sees_exactly_what_training_sees(network, corpus, monkeypatch):
    """Steer the sampler through a snippet. Dropping state at a line end would change its cost."""
    lines, ids = corpus.train[0].lines, network.vocabulary.symbol_ids
    units = [unit for line in lines for unit in network.vocabulary.units(line)]
    if network.config.scale == "hierarchical":
        symbols = [s for unit in units for s in (*map(ids.get, unit), network.boundary)]
    else:
        symbols = [ids[unit] for unit in units]
    costs = []

    def steer(logits, temperatures, uniforms):
        symbol = symbols[len(costs)]
        costs.append(-logits.log_softmax(-1)[0, symbol].item())
        return torch.tensor([symbol])

    monkeypatch.setattr(sampling, "pick", steer)
    [written] = sample(network, [Request(0, 1.0, [condition_of(line) for line in lines])])
    assert [line.strip() for line in written] == lines
    assert sum(costs) == pytest.approx(nats(network, lines).item(), abs=2e-4)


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
    assert bits_per_character(network, [lines]) == pytest.approx(expected, rel=1e-5)


def test_an_unseen_syllable_is_paid_for_letter_by_letter(corpus):
    vocabulary = Vocabulary.learn(corpus.train[0].lines * 2, config_for("syllable", "quick"))
    assert vocabulary.units("tat ж") == [" ", "t", "a", "t", " ", UNKNOWN, LINE_END]


def test_only_conditioned_networks_read_the_template(network):
    def write(rhyme, length):
        return sample(
            network, [Request(seed, 0.05, [Condition(rhyme, length)]) for seed in range(8)]
        )

    assert (write("AY1", 5) != write("OW1", 5)) == network.config.conditioned
    assert (write("AY1", 5) != write("AY1", 22)) == network.config.conditioned
    assert write("AY1", 5) == write("AY1", 9)  # the same bucket


def test_a_snippet_depends_on_its_own_seed_and_not_on_its_batch(network):
    requests = [Request(seed, 0.8, [Condition("AY1", 8)] * (1 + seed % 2)) for seed in range(4)]
    together = sample(network, requests)
    assert together == [sample(network, [request])[0] for request in requests]
    assert [len(lines) for lines in together] == [1, 2, 1, 2]
    assert together[0] != together[2]


@pytest.mark.parametrize("temperature", [0.5, 1.0, 2.0])
def test_temperature_divides_the_logits(temperature):
    logits, draws = torch.tensor([2.0, -math.inf, 0.0, -1.0]), 10_000
    uniforms = torch.arange(draws, dtype=torch.float64) / draws
    chosen = pick(logits.expand(draws, -1), torch.full((draws,), temperature), uniforms)
    shares = chosen.bincount(minlength=4) / draws
    torch.testing.assert_close(shares, (logits / temperature).softmax(0), atol=2e-4, rtol=0)


def test_the_paper_preset_has_the_stated_sizes(corpus):
    config = config_for("character-conditioned", "paper")
    network = build_network(config, Vocabulary.learn(corpus.train[0].lines, config))
    sizes = [(layer.input_size, layer.hidden_size) for layer in network.layers]
    assert sizes == [(100 + 2 * 100, 640), (640, 640)]
