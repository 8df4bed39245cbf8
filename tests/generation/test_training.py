from dataclasses import replace
from itertools import count

import pytest
import safetensors.torch
import torch

from generation import training
from generation.checkpoints import load_network, read_tensors
from generation.conditions import Condition, condition_of
from generation.config import GENERATORS, SCALES
from generation.errors import GenerationError
from generation.evaluation import bits_per_character
from generation.sampling import Request, sample
from generation.training import train
from tests.generation.conftest import toy_config


@pytest.fixture
def checkpoint(tmp_path):
    return tmp_path / "toy.safetensors"


def interrupt_at(monkeypatch, step):
    steps, take_step = count(), training._take_step

    def take_or_stop(*arguments):
        if next(steps) == step:
            raise KeyboardInterrupt
        return take_step(*arguments)

    monkeypatch.setattr(training, "SAVE_EVERY_STEPS", 3)
    monkeypatch.setattr(training, "_take_step", take_or_stop)


@pytest.mark.parametrize("generator", GENERATORS)
def test_each_generator_learns_and_its_checkpoint_loads(generator, corpus, checkpoint):
    progress = train(corpus, toy_config(generator, epochs=8), checkpoint)
    assert progress.validation_bits[-1] < 0.9 * progress.validation_bits[0]
    network = load_network(checkpoint)
    assert network.config.generator == generator
    held_out = bits_per_character(network, [verse.lines for verse in corpus.validation])
    assert held_out == pytest.approx(min(progress.validation_bits), rel=0.05)
    assert list(checkpoint.parent.iterdir()) == [checkpoint]


def test_a_conditioned_network_learns_to_rhyme_on_request(corpus, checkpoint):
    train(corpus, toy_config("syllable-conditioned", epochs=25), checkpoint)
    keys = ["AY1", "EY1", "OW1", "UW1"]
    requests = [Request(seed, 0.5, [Condition(key, 7) for key in keys]) for seed in range(20)]
    written = sample(load_network(checkpoint), requests)
    assert sum([condition_of(line).rhyme for line in lines] == keys for lines in written) >= 16


@pytest.mark.parametrize("scale", SCALES)
def test_a_resumed_run_ends_with_the_same_weights(scale, corpus, checkpoint, monkeypatch):
    config, unbroken = toy_config(scale, dropout=0.2), checkpoint.with_stem("unbroken")
    train(corpus, config, unbroken)
    interrupt_at(monkeypatch, 13)
    with pytest.raises(KeyboardInterrupt):
        train(corpus, config, checkpoint)
    assert not checkpoint.exists()
    interrupt_at(monkeypatch, 6)  # starting over would need 16 steps
    train(corpus, config, checkpoint)
    torch.testing.assert_close(read_tensors(checkpoint)[0], read_tensors(unbroken)[0])


def test_unfinished_training_is_not_overwritten_by_another_run(corpus, checkpoint, monkeypatch):
    interrupt_at(monkeypatch, 4)
    with pytest.raises(KeyboardInterrupt):
        train(corpus, toy_config("character"), checkpoint)
    with pytest.raises(GenerationError, match="other settings"):
        train(corpus, toy_config("character", seed=1), checkpoint)


def test_training_stops_early_and_keeps_the_best_epoch(corpus, checkpoint, monkeypatch):
    losses = iter([3.0, 2.0, 2.5, 2.1, 1.0])
    monkeypatch.setattr(training, "bits_per_character", lambda *_: next(losses))
    progress = train(corpus, toy_config("syllable", epochs=9, patience=2), checkpoint)
    assert progress.validation_bits == [3.0, 2.0, 2.5, 2.1]
    assert read_tensors(checkpoint)[1]["training"]["validation_bits"] == [3.0, 2.0]


def test_a_corpus_with_nothing_to_validate_on_is_refused(corpus, checkpoint):
    with pytest.raises(GenerationError, match="validate"):
        train(replace(corpus, validation=[]), toy_config("character"), checkpoint)


def test_foreign_and_newer_checkpoints_are_named(checkpoint):
    checkpoint.write_bytes(b"not weights")
    with pytest.raises(GenerationError, match="cannot be read as a checkpoint"):
        load_network(checkpoint)
    safetensors.torch.save_file(
        {}, checkpoint, {"barsorbots": '{"format": "barsorbots-checkpoint/9"}'}
    )
    with pytest.raises(GenerationError, match="checkpoint/9"):
        load_network(checkpoint)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("scale", SCALES)
def test_weights_trained_on_a_gpu_sample_there_and_on_the_cpu(scale, corpus, checkpoint):
    train(corpus, toy_config(f"{scale}-conditioned"), checkpoint)
    request = Request(0, 0.8, [Condition("AY1", 7)] * 3)
    for device in ("cuda", "cpu"):
        assert len(sample(load_network(checkpoint).to(device), [request])[0]) == 3
