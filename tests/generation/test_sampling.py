import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.plain_sampler import sample_plainly
from benchmarks.steering import sampler_nats
from generation import arithmetic, assembly
from generation.checkpoints import load_network
from generation.conditions import Condition, with_sound
from generation.config import PRECISIONS, Truncation
from generation.decoding import pick, scramble, uniforms
from generation.sampling import Request, Sampler
from generation.text import LONGEST_LINE, UNKNOWN
from tests.generation.conftest import nats, needs_gpu

ON_A_GPU = pytest.param("cuda", marks=needs_gpu)


@pytest.fixture
def few_rows(monkeypatch):
    """So that rows are refilled."""
    monkeypatch.setattr(assembly, "_ROWS", {"cpu": 3, "cuda": 3})


@pytest.mark.parametrize("device", ["cpu", ON_A_GPU])
def test_sampling_sees_exactly_what_training_sees(network, corpus, device, few_rows):
    """State dropped at a line end, or left in a refilled row, would change the cost."""
    snippets = [verse.lines[: 2 + n % 3] for n, verse in enumerate(corpus.train[:7])]
    expected = nats(network, *snippets, condition=with_sound).sum().item()
    steered = sampler_nats(Sampler(network.to(device), "float32"), snippets, with_sound)
    assert steered == pytest.approx(expected, rel=2e-6)


@pytest.mark.parametrize(
    ("device", "precision"),
    [*(("cpu", p) for p in PRECISIONS), pytest.param("cuda", "float16", marks=needs_gpu)],
)
def test_narrow_arithmetic_changes_the_loss_little(network, corpus, device, precision):
    snippets = [verse.lines[:2] for verse in corpus.test[:4]]
    expected = nats(network, *snippets).sum().item()
    steered = sampler_nats(Sampler(network.to(device), precision), snippets)
    assert steered == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(("flags", "precision"), [("AVX2", "int8"), ("DEFAULT", "float32")])
def test_precision_follows_the_processor(flags, precision, monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: flags)
    assert arithmetic.best_precision(torch.device("cpu")) == precision


@pytest.mark.parametrize("vnni", [True, False])
def test_byte_products_are_exact_even_at_their_largest(vnni, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_vnni_supported", lambda: vnni)
    weight = torch.tensor([[1.0] * 64, [-2.0] * 64, [1.0, -1.0] * 32])
    outputs = torch.tensor([[63] * 64, [-63] * 64, [0] * 64], dtype=torch.int8)
    product = arithmetic.ByteDense(weight)(outputs, torch.ones(3))
    torch.testing.assert_close(product, 1 + outputs / 63 @ weight.T)


def test_only_conditioned_networks_read_the_template(network):
    sampler, config = Sampler(network, "float32"), network.config

    def cost(condition):
        return sampler_nats(sampler, [["the otter"]], lambda _: condition)

    usual = cost(Condition("AY1", 5))
    assert (cost(Condition("OW1", 5)) != usual) == config.conditioned
    assert (cost(Condition("AY1", 22)) != usual) == config.conditioned
    assert (cost(Condition("AY1", 9)) != usual) == config.countdown  # the same bucket
    assert (cost(Condition("AY1", 5, "AY1 T")) != usual) == config.spelled_rhyme


@pytest.mark.parametrize("device", ["cpu", ON_A_GPU])
def test_a_snippet_depends_on_its_own_seed_and_not_on_its_batch(network, device, few_rows):
    sampler = Sampler(network.to(device), "float32")
    requests = [Request(seed, 0.8, [Condition("AY1", 8)] * (1 + seed % 2)) for seed in range(5)]
    together = sampler.sample(requests)
    assert together == [sampler.sample([request])[0] for request in requests]
    assert [len(lines) for lines in together] == [1, 2, 1, 2, 1]
    assert together[0] != together[2]


def test_a_line_that_never_ends_is_ended_and_marked(network):
    line_end = network.vocabulary.symbol_ids["\n"]
    bias = network.bias if network.config.tied else network.output.bias
    bias.data[line_end] = -50
    [lines] = Sampler(network).sample([Request(0, 1.0, [Condition("AY1", 8)] * 2)])
    assert [line[-1] for line in lines] == [UNKNOWN] * 2
    assert all(len(line) < LONGEST_LINE + 20 for line in lines)


def test_the_benchmarks_plain_sampler_writes_the_same_when_greedy(toy_checkpoint):
    network = load_network(toy_checkpoint("hierarchical-conditioned"))
    requests = [Request(0, 1e-7, [Condition(key, 7)] * 2) for key in ("AY1", "OW1")]
    assert sample_plainly(network, requests) == Sampler(network, "float32").sample(requests)


def shares(logits, temperature=1.0, **truncation):
    draws = 10_000
    evenly = torch.arange(1, draws + 1) / draws
    heat = torch.full((draws,), temperature)
    chosen = pick(torch.tensor(logits).expand(draws, -1), heat, evenly, Truncation(**truncation))
    return (chosen.bincount(minlength=len(logits)) / draws).tolist()


@pytest.mark.parametrize("temperature", [0.5, 1.0, 2.0])
def test_temperature_divides_the_logits(temperature):
    logits = [-math.inf, 2.0, -math.inf, 0.0, -1.0, -math.inf]
    expected = (torch.tensor(logits) / temperature).softmax(0).tolist()
    assert shares(logits, temperature) == pytest.approx(expected, abs=2e-4)
    assert shares(logits, temperature)[::5] == [0, 0]


@pytest.mark.parametrize(
    ("truncation", "weights"),
    [
        ({"top_k": 1}, [0, 1, 0, 0]),
        ({"top_k": 2}, [0, 5, 0, 3]),
        ({"top_k": 99}, [0.5, 5, 1.5, 3]),
        ({"top_p": 0.3}, [0, 1, 0, 0]),
        ({"top_p": 0.81}, [0, 5, 1.5, 3]),
        ({"top_p": 1.0}, [0.5, 5, 1.5, 3]),
        ({"top_k": 2, "top_p": 0.6}, [0, 1, 0, 0]),  # the nucleus of what top-k left
    ],
)
def test_top_k_and_nucleus_keep_the_likeliest_in_proportion(truncation, weights):
    logits = [math.log(p) for p in (0.05, 0.5, 0.15, 0.3)]
    expected = [weight / sum(weights) for weight in weights]
    assert shares(logits, **truncation) == pytest.approx(expected, abs=2e-4)


def test_the_random_stream_is_splitmix64():
    first = 0xE220A8397B1DCDAF  # the reference generator's first output from state 0
    assert uniforms(torch.tensor(0), torch.tensor(1)).item() == (first % 2**24 + 1) / 2**24


@given(st.integers(0, 2**48))
def test_neighbouring_seeds_give_even_and_unrelated_streams(seed):
    numbers = uniforms(scramble(torch.tensor([[seed], [seed + 1]])), torch.arange(1, 4001))
    assert 0 < numbers.min() <= numbers.max() <= 1
    assert (numbers.mean(dim=1) - 0.5).abs().max() < 0.03
    assert numbers.corrcoef()[0, 1].abs() < 0.1
