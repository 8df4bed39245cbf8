"""Put trained generators through the paper's Table 5 and Table 6."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random

from generation.checkpoints import load_network
from generation.control import TEMPERATURE, Conditions, Control
from generation.corpus import Corpus, cut_snippets
from generation.errors import GenerationError
from generation.evaluation import HeldOut
from generation.fixtures import sha256_of
from generation.networks import best_device
from generation.sampling import Sampler


@dataclass(frozen=True)
class Scores:
    checkpoint_sha256: str
    parameters: int
    bits_per_character: float
    perplexity: float | None  # of a syllable, a punctuation mark or a line end
    precision: str | None  # of the sampler
    control: Control | None  # only a conditioned network can be told what to write


@dataclass(frozen=True)
class Comparison:
    seed: int
    temperature: float
    lines_per_pairing: int
    held_out_characters: int
    lines_by_key: dict[str, int]  # in the training split, the commonest first
    real_length_by_bucket: dict[int, float]
    real_diversity: dict[str, float]  # for `all_keys` and `commonest_keys`
    generators: dict[str, Scores]


def compare(
    corpus: Corpus, checkpoints: Mapping[str, Path], *, lines_per_pairing: int, seed: int
) -> Comparison:
    """Table 5 is on the test split: the validation split chose each network's epoch."""
    snippets = [snippet.lines for snippet in cut_snippets(corpus.test, Random(0))]
    if not snippets:
        raise GenerationError("The corpus has no held-out verse of four lines. Import more songs.")
    corpus.prepare_sounds()
    conditions = Conditions([line for verse in corpus.train for line in verse.lines])
    scores = {}
    for name, checkpoint in checkpoints.items():
        network = load_network(checkpoint).to(best_device())
        held_out = HeldOut(snippets, network.cues)
        nats = held_out.nats(network)
        sampler = Sampler(network) if network.config.conditioned else None
        by_syllable = network.config.scale == "syllable"
        scores[name] = Scores(
            checkpoint_sha256=sha256_of(checkpoint),
            parameters=sum(weight.numel() for weight in network.parameters()),
            bits_per_character=nats / math.log(2) / held_out.characters,
            perplexity=math.exp(nats / held_out.syllables) if by_syllable else None,
            precision=sampler.precision if sampler else None,
            control=conditions.measure(sampler, lines_per_pairing, seed) if sampler else None,
        )
    key_sets = {"all_keys": conditions.keys, "commonest_keys": conditions.commonest_keys}
    return Comparison(
        seed=seed,
        temperature=TEMPERATURE,
        lines_per_pairing=lines_per_pairing,
        held_out_characters=held_out.characters,
        lines_by_key={key: len(conditions.rhyme_words[key]) for key in conditions.keys},
        real_length_by_bucket=conditions.mean_lengths,
        real_diversity={
            name: conditions.real_diversity(keys, lines_per_pairing)
            for name, keys in key_sets.items()
        },
        generators=scores,
    )
