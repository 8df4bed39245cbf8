"""From the paper's hierarchical model to rhyme-first, one change at a time.

    python -m benchmarks.ablation CORPUS.json FOLDER [--step 0] [--snippets 200000]

Every step has the sizes and schedule of the quick rhyme-first. FOLDER keeps the weights.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from generation.comparison import compare
from generation.config import RHYME_FIRST, Config, config_for
from generation.corpus import Corpus
from generation.training import train

STEPS = {
    "the paper's model": None,
    "+ conditions for the decoder": "guided_decoder",
    "+ syllable countdown": "countdown",
    "+ writing backwards": "backward",
    "+ the rhyme spelled out": "spelled_rhyme",
    "+ drills": "practice",
}
LINES_PER_PAIRING = 10


def config_at(step: int, snippets: int) -> Config:
    later = filter(None, list(STEPS.values())[step + 1 :])
    left_out: dict[str, Any] = {name: getattr(Config, name) for name in later}
    return replace(config_for(RHYME_FIRST, "quick"), budget=snippets, **left_out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--step", type=int, choices=range(len(STEPS)), action="append")
    parser.add_argument("--snippets", type=int, default=200_000)
    options = parser.parse_args()
    corpus = Corpus.load(options.corpus)
    for step in options.step or range(len(STEPS)):
        name, checkpoint = list(STEPS)[step], options.folder / f"step{step}.safetensors"
        train(corpus, config_at(step, options.snippets), checkpoint)
        result = compare(corpus, {name: checkpoint}, lines_per_pairing=LINES_PER_PAIRING, seed=0)
        scores = result.generators[name]
        control = scores.control
        assert control
        rhymings = (control.all_keys, control.commonest_keys)
        print(
            f"{name}: {scores.bits_per_character:.3f} bits",
            f"length {control.length_difference:+.2f}",
            *(f"{r.keys} keys {r.accuracy:.1%}, diversity {r.diversity:.2f}" for r in rhymings),
            sep="; ",
        )


if __name__ == "__main__":
    main()
