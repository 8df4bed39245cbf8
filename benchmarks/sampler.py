"""The sampler beside a plain one, on the same weights and requests.

    python -m benchmarks.sampler CORPUS.json FOLDER

FOLDER holds the three conditioned generators. One that is missing is trained at paper size, just
long enough to write lines of a natural length. A CPU is timed in CPU seconds on one thread, and a
GPU by the clock.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import torch

from benchmarks.plain_sampler import sample_plainly
from benchmarks.steering import sampler_nats
from generation.checkpoints import load_network
from generation.conditions import condition_of
from generation.config import PAPER_GENERATORS, config_for
from generation.corpus import Corpus, cut_snippets
from generation.evaluation import HeldOut
from generation.networks import Network, best_device
from generation.sampling import Request, Sampler
from generation.training import train

COUNTS = {"cpu": (16, 1536), "cuda": (256, 32_768)}
MOST_FOR_PLAIN = {"cpu": 512, "cuda": 4096}  # its rate is the same for every full batch
HELD_OUT_SNIPPETS = 400
TEMPERATURE = 0.8


def rate(sample: Callable[[list[Request]], list[list[str]]], requests: list[Request]) -> float:
    clock = time.perf_counter if torch.cuda.is_available() else time.process_time
    start = clock()
    return len(sample(requests)) / (clock() - start)


def compare(network: Network, snippets: list[list[str]]) -> None:
    kind, sampler = network.device.type, Sampler(network)
    held_out = Random(0).sample(snippets, min(len(snippets), HELD_OUT_SNIPPETS))
    change = sampler_nats(sampler, held_out) / HeldOut(held_out, network.cues).nats(network) - 1
    size = sum(weight.numel() for weight in network.parameters()) / 1e6
    print(f"{network.config.generator}, {size:.1f}M, {sampler.precision}: loss {change:+.3%}")
    templates = [list(map(condition_of, lines)) for lines in held_out]
    plain = partial(sample_plainly, network)
    for count in COUNTS[kind]:
        requests = [Request(n, TEMPERATURE, templates[n % len(templates)]) for n in range(count)]
        for warm_up in (plain, sampler.sample):
            warm_up(requests[:2])
        theirs = rate(plain, requests[: MOST_FOR_PLAIN[kind]])
        ours = rate(sampler.sample, requests)
        print(f"  {count:,} snippets: {ours:,.0f}/s against {theirs:,.0f}, {ours / theirs:.1f}x")


def main() -> None:
    torch.set_num_threads(1)
    corpus = Corpus.load(Path(sys.argv[1]))
    snippets = [snippet.lines for snippet in cut_snippets(corpus.test, Random(0))]
    for generator in PAPER_GENERATORS[1::2]:
        if not (checkpoint := Path(sys.argv[2], f"{generator}.safetensors")).exists():
            brief = replace(config_for(generator, "paper"), budget=1600, batch_size=8, anneal=True)
            train(replace(corpus, validation=corpus.validation[:20]), brief, checkpoint)
        compare(load_network(checkpoint).to(best_device()), snippets)


if __name__ == "__main__":
    main()
