"""Toy couplets, made for these tests, in which a line's last word rhymes with the one before."""

from dataclasses import replace
from random import Random

import pytest
import torch

from generation.config import config_for
from generation.corpus import Corpus, Passage
from generation.next_line.lexicon import Lexicon
from generation.next_line.networks import build_network, load_network
from generation.training import train

# "two" and "too" sound alike, and only the word before tells them apart.
OPENINGS = ["we saw two", "you are too", "the otter sings at", "my kettle, it waits for"]
RHYMES = [["night", "light", "kite"], ["day", "clay", "hay"], ["snow", "crow", "dough"]]


def couplets(count, seed):
    rng = Random(seed)

    def couplet():
        ends = rng.sample(rng.choice(RHYMES), 2)
        return [f"{rng.choice(OPENINGS)} {end}{mark}" for end, mark in zip(ends, ",.", strict=True)]

    return [Passage(10 * n, couplet() + couplet()) for n in range(count)]


def toy_config(model, **changes):
    sizes = {"embedding_size": 12, "condition_size": 12, "hidden_size": 48, "min_count": 1}
    schedule = {
        "batch_size": 8,
        "epochs": 30,
        "patience": 30,
        "budget": 0,
        "learning_rate": 0.02,
        "dropout": 0.0,
    }
    return replace(config_for(model, "quick"), **sizes | schedule | changes)


def untrained(model, corpus):
    torch.manual_seed(0)
    lexicon = Lexicon.learn((line for verse in corpus.train for line in verse.lines), 1)
    network = build_network(toy_config(model), lexicon).eval()
    for weight in network.layers.parameters():
        weight.data *= 3  # so that a wrong input makes a clear difference
    return network


@pytest.fixture(scope="session")
def rhymed():
    return Corpus(couplets(128, 0), couplets(8, 1), couplets(16, 2))


@pytest.fixture(scope="session")
def trained(rhymed, tmp_path_factory):
    """A model's checkpoint. Each is trained once."""
    folder = tmp_path_factory.mktemp("next-line")

    def checkpoint(model):
        train(rhymed, toy_config(model), path := folder / f"{model}.safetensors")
        return path

    return checkpoint


@pytest.fixture(scope="session")
def writer(trained):
    return load_network(trained("phoneme"))
