"""Rebuild the starter study's fixtures: its verse, its weights and its snippets."""

from collections.abc import Collection, Iterator
from dataclasses import asdict
from random import Random

from generation import gutenberg
from generation.checkpoints import load_network
from generation.config import GENERATORS, TEMPERATURE, TEMPERATURE_SPREAD, config_for
from generation.corpus import Corpus, cut_snippets
from generation.fixtures import Fixtures, sha256_of
from generation.screening import Rejection
from generation.snippets import SnippetSource
from generation.starter import build_starter_corpus
from generation.training import train

SNIPPETS_PER_GENERATOR = 600
SEED = 0


def write_snippets(fixtures: Fixtures, corpus: Corpus, count: int) -> Iterator[str]:
    source = SnippetSource(corpus)
    real, rejections = [], dict.fromkeys(map(str, Rejection), 0)
    for snippet in cut_snippets(corpus.test, Random(SEED)):
        if rejection := source.screen.rejection(snippet.lines):
            rejections[rejection] += 1
        else:
            real.append(snippet)
    fixtures.write_real(real, rejections)
    yield f"real: {len(real)} snippets, {sum(rejections.values())} rejected"
    for generator in GENERATORS:
        checkpoint = fixtures.checkpoint(generator)
        harvest = source.generate(load_network(checkpoint), count=count, seed=SEED)
        record = {
            "checkpoint_sha256": sha256_of(checkpoint),
            "decoding": {"seed": SEED, "temperature": TEMPERATURE, "spread": TEMPERATURE_SPREAD},
            "rejections": harvest.rejections,
            "snippets": [asdict(snippet) for snippet in harvest.snippets],
        }
        fixtures.write_generated(generator, record)
        yield f"{generator}: {count} snippets; rejected: {harvest.describe_rejections()}"


def rebuild(fixtures: Fixtures, keep: Collection[str] = ()) -> Iterator[str]:
    """Run every step, yielding a line about each. Generators in `keep` are not trained again."""
    source = gutenberg.read_lines()
    if not keep:  # kept weights must stay with the verse that they were trained on
        fixtures.write_corpus(build_starter_corpus(source))
    corpus = fixtures.read_corpus(source)
    yield f"verse: {sum(len(verse.lines) for verse in corpus.train):,} training lines"
    for generator in GENERATORS:
        if generator not in keep:
            progress = train(corpus, config_for(generator, "quick"), fixtures.checkpoint(generator))
            yield f"{generator}: {min(progress.validation_bits):.3f} bits per character"
    yield from write_snippets(fixtures, corpus, SNIPPETS_PER_GENERATOR)
