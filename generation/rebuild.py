"""Rebuild the starter study's fixtures: its verse, its weights and its snippets."""

from collections.abc import Collection, Iterator

from generation import gutenberg
from generation.config import BUILT_IN, GENERATORS, config_for
from generation.corpus import Corpus
from generation.fixtures import Fixtures
from generation.harvesting import describe_rejections
from generation.snippets import SnippetSource
from generation.starter import build_starter_corpus
from generation.training import train

SNIPPETS_PER_GENERATOR = 600
SEED = 0


def write_snippets(fixtures: Fixtures, corpus: Corpus, count: int) -> Iterator[str]:
    source = SnippetSource(corpus)
    real, rejections = source.real(SEED)
    fixtures.write_real(real, rejections)
    yield f"real: {len(real)} snippets; rejected: {describe_rejections(rejections)}"
    for generator in GENERATORS:
        record = source.stock(fixtures.checkpoint(generator), count=count, seed=SEED)
        fixtures.write_generated(generator, record)
        rejected = describe_rejections(record["rejections"])
        yield f"{generator}: {count} snippets; rejected: {rejected}"


def rebuild(fixtures: Fixtures, keep: Collection[str] = ()) -> Iterator[str]:
    """Run every step, yielding a line about each. Generators in `keep` are not trained again."""
    source = gutenberg.read_lines()
    if not keep:  # kept weights must stay with the verse that they were trained on
        fixtures.write_corpus(build_starter_corpus(source))
    corpus = fixtures.read_corpus(source)
    yield f"verse: {sum(len(verse.lines) for verse in corpus.train):,} training lines"
    for generator in BUILT_IN:
        if generator not in keep:
            config = config_for(generator, "starter")
            progress = train(corpus, config, fixtures.checkpoint(generator))
            yield f"{generator}: {min(progress.validation_bits):.3f} bits per {config.loss_unit}"
    yield from write_snippets(fixtures, corpus, SNIPPETS_PER_GENERATOR)
