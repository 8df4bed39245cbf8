"""A toy corpus and toy networks. The verse is nonsense made for these tests."""

from dataclasses import replace
from itertools import accumulate
from random import Random

import pytest
import torch

from generation.batches import Batch
from generation.conditions import condition_of
from generation.config import GENERATORS, config_for
from generation.corpus import Corpus, Passage
from generation.encoding import EncodedLines, Example
from generation.networks import build_network
from generation.training import train
from generation.vocabulary import Vocabulary

OPENINGS = ["the", "a little", "my yellow", "our merry"]
THINGS = ["kettle", "otter", "lantern", "wagon", "beetle", "fiddle"]
DEEDS = ["sings at", "hides from", "waits for", "dreams of"]
ENDINGS = ["night", "day", "snow", "you"]


def toy_verses(count, seed):
    rng = Random(seed)
    parts = (OPENINGS, THINGS, DEEDS, ENDINGS)
    return [
        Passage(10 * n, [" ".join(map(rng.choice, parts)) + rng.choice(",.") for _ in range(4)])
        for n in range(count)
    ]


def toy_config(generator, **changes):
    sizes = {"embedding_size": 12, "condition_size": 6, "hidden_size": 24, "decoder_size": 24}
    schedule = {"min_count": 1, "batch_size": 8, "epochs": 2, "budget": 0, "learning_rate": 0.02}
    return replace(config_for(generator, "quick"), encoder_size=8, **sizes | schedule | changes)


def nats(network, *snippets, condition=condition_of):
    """What each snippet costs, as training sees it."""
    examples = [Example(line, condition(line)) for lines in snippets for line in lines]
    sizes = list(map(len, snippets))
    rows = list(zip(accumulate(sizes, initial=0), sizes, strict=False))
    return network(Batch.of(EncodedLines(examples, network.cues), rows))


needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    torch.set_num_threads(1)  # toy networks lose more to threads than they gain


@pytest.fixture(scope="session")
def corpus():
    return Corpus(toy_verses(64, 0), toy_verses(8, 1), toy_verses(8, 2))


@pytest.fixture(params=GENERATORS)
def network(request, corpus):
    """Each of the seven, untrained."""
    torch.manual_seed(0)
    config = toy_config(request.param)
    lines = [line for verse in corpus.train for line in verse.lines]
    network = build_network(config, Vocabulary.learn(lines, config)).eval()
    for weight in network.layers.parameters():
        weight.data *= 4  # so that a state that is lost or mixed up makes a clear difference
    return network


@pytest.fixture(scope="session")
def toy_checkpoint(corpus, tmp_path_factory):
    """A generator trained until it writes the toy verse. Each is trained once."""
    folder = tmp_path_factory.mktemp("toys")

    def checkpoint(generator):
        path = folder / f"{generator}.safetensors"
        train(corpus, toy_config(generator, epochs=25, patience=25), path)
        return path

    return checkpoint
