from collections import Counter
from dataclasses import replace
from itertools import count
from random import Random

import pytest
import safetensors.torch
import torch
from filelock import FileLock

from generation import training
from generation.checkpoints import load_network, read_tensors, save_network
from generation.conditions import Condition, condition_of
from generation.config import GENERATORS, SCALES
from generation.cues import Cues
from generation.errors import GenerationError
from generation.evaluation import HeldOut
from generation.lessons import Lessons
from generation.practice import drills
from generation.sampling import Request, Sampler, load_sampler
from generation.training import train
from generation.vocabulary import Vocabulary
from tests.generation.conftest import needs_gpu, toy_config


@pytest.fixture
def checkpoint(tmp_path):
    return tmp_path / "toy.safetensors"


def interrupt_at(monkeypatch, step):
    steps, take_step = count(), training._Learner.take_step

    def take_or_stop(*arguments):
        if next(steps) == step:
            raise KeyboardInterrupt
        return take_step(*arguments)

    monkeypatch.setattr(training, "SAVE_EVERY_SECONDS", 0)
    monkeypatch.setattr(training._Learner, "take_step", take_or_stop)


@pytest.mark.parametrize("generator", GENERATORS)
def test_each_generator_learns_and_its_checkpoint_loads(generator, corpus, checkpoint):
    progress = train(corpus, toy_config(generator, epochs=8), checkpoint)
    assert progress.validation_bits[-1] < 0.9 * progress.validation_bits[0]
    network = load_network(checkpoint)
    assert network.config.generator == generator
    held_out = HeldOut([v.lines for v in corpus.validation], network.cues).bits_per_character(
        network
    )
    assert held_out == pytest.approx(min(progress.validation_bits), rel=0.05)
    assert list(checkpoint.parent.glob("toy*")) == [checkpoint]


@pytest.mark.parametrize("generator", ["syllable-conditioned", "rhyme-first"])
def test_a_conditioned_network_learns_to_rhyme_on_request(generator, toy_checkpoint):
    keys = ["AY1", "EY1", "OW1", "UW1"]
    requests = [Request(seed, 0.5, [Condition(key, 7) for key in keys]) for seed in range(20)]
    written = load_sampler(toy_checkpoint(generator)).sample(requests)
    assert sum([condition_of(line).rhyme for line in lines] == keys for lines in written) >= 16


@pytest.mark.parametrize("generator", [*SCALES, "rhyme-first"])
def test_a_resumed_run_ends_with_the_same_weights(generator, corpus, checkpoint, monkeypatch):
    monkeypatch.setattr(training, "best_device", lambda: torch.device("cpu"))  # sums in one order
    config, unbroken = toy_config(generator, dropout=0.2), checkpoint.with_stem("unbroken")
    train(corpus, config, unbroken)
    interrupt_at(monkeypatch, 13)
    with pytest.raises(KeyboardInterrupt):
        train(corpus, config, checkpoint)
    assert not checkpoint.exists()
    interrupt_at(monkeypatch, 20 if config.practice else 4)  # too few to start over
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
    monkeypatch.setattr(HeldOut, "bits_per_character", lambda *_: next(losses))
    config = toy_config("syllable", epochs=9, patience=2, anneal=False)
    progress = train(corpus, config, checkpoint)
    assert progress.validation_bits == [3.0, 2.0, 2.5, 2.1]
    assert read_tensors(checkpoint)[1]["training"]["validation_bits"] == [3.0, 2.0, 2.5, 2.1]
    losses, second = iter([3.0, 2.0]), checkpoint.with_stem("second")
    train(corpus, replace(config, epochs=2), second)
    torch.testing.assert_close(
        read_tensors(checkpoint)[0], read_tensors(second)[0], atol=0.02, rtol=0
    )


def test_a_finished_run_is_not_repeated_but_another_replaces_it(corpus, checkpoint, monkeypatch):
    first = train(corpus, toy_config("character"), checkpoint)
    with monkeypatch.context() as patch:
        interrupt_at(patch, 0)
        assert train(corpus, toy_config("character"), checkpoint) == first
    assert train(corpus, toy_config("character", seed=1), checkpoint).run != first.run


def test_two_commands_do_not_train_one_generator(corpus, checkpoint):
    with FileLock(checkpoint.with_name(".toy.lock")), pytest.raises(GenerationError, match="Anoth"):
        train(corpus, toy_config("character"), checkpoint)


@pytest.mark.parametrize(("budget", "epochs", "rows"), [(40, 1, 40), (100, 2, 50), (999, 5, 64)])
def test_a_budget_bounds_the_work_on_a_large_corpus(corpus, budget, epochs, rows):
    config = toy_config("character", epochs=5, budget=budget)
    lessons = Lessons(corpus.train, Cues(config, Vocabulary.learn(corpus.train[0].lines, config)))
    assert (lessons.epochs, sum(map(len, lessons.batches(Random(0))))) == (epochs, rows)


def test_drills_give_a_rare_rhyme_as_many_turns_as_a_common_one():
    lines = ["sing in the night"] * 99 + ["a yellow banana!"]
    examples = list(drills(lines, toy_config("rhyme-first"), 400))
    turns = Counter(example.condition.rhyme for example in examples)
    assert turns == dict.fromkeys(["IH1", "AY1", "EH1-OW0", "AE1-AH0"], 100)
    assert {e.opening for e in examples if e.line == "sing in the banana"} == {3}


def test_eight_bit_weights_are_half_the_size_and_as_good(corpus, checkpoint):
    config, small = toy_config("syllable", hidden_size=96), checkpoint.with_stem("small")
    train(corpus, config, checkpoint)
    network = load_network(checkpoint)
    network.config = replace(config, eight_bit=True)
    save_network(small, network, {})
    assert small.stat().st_size < 0.6 * checkpoint.stat().st_size
    held_out = HeldOut([verse.lines for verse in corpus.test], network.cues)
    assert held_out.nats(load_network(small)) == pytest.approx(held_out.nats(network), rel=0.01)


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


@needs_gpu
@pytest.mark.parametrize("generator", GENERATORS)
def test_weights_trained_on_a_gpu_sample_there_and_on_the_cpu(generator, corpus, checkpoint):
    assert train(corpus, toy_config(generator), checkpoint).device != "cpu"
    request = Request(0, 0.8, [Condition("AY1", 7)] * 3)
    for device in ("cuda", "cpu"):
        assert len(Sampler(load_network(checkpoint).to(device)).sample([request])[0]) == 3


@needs_gpu
def test_a_run_resumes_on_a_gpu(corpus, checkpoint, monkeypatch):
    interrupt_at(monkeypatch, 13)
    with pytest.raises(KeyboardInterrupt):
        train(corpus, toy_config("hierarchical"), checkpoint)
    interrupt_at(monkeypatch, 6)
    assert train(corpus, toy_config("hierarchical"), checkpoint).epoch == 2
