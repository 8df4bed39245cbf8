"""Which generators need more stock, and a worker's part in writing it."""

import functools
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Count, Max, Q, Sum
from django.utils import timezone

from analysis.verdicts import THIN_STOCK
from barsorbots import artifacts
from barsorbots.writing import CorpusWriters, add_generator
from game.models import Generator, Job, Round, Snippet, Study
from game.stock import decks_of
from generation.corpus import Corpus

MOST_VIEWS = 3  # of a generated snippet, on average
_FEWEST_ADDED, _MOST_ADDED = 100, 1000
_FIRST_RETRY, _LONGEST_RETRY = timedelta(seconds=30), timedelta(hours=1)
_SHOWING_GENERATED = {Study.Layout.SINGLE: 0.5, Study.Layout.MIXED: 0.75, Study.Layout.PAIRED: 1}


def _shortfalls(study: Study) -> Iterator[tuple[Generator, int]]:
    """Each generator that is low or overused, with the stock that it should reach."""
    playable = Q(snippets__use=Snippet.Use.PLAY)
    generators = study.generators.annotate(
        written=Sum("snippets__copies", default=0), in_play=Count("snippets", filter=playable)
    )
    if not (
        can_grow := [g for g in generators if g.written < g.most_stock and g.kind != "imported"]
    ):
        return
    rounds_a_snippet = MOST_VIEWS * len(generators) / _SHOWING_GENERATED[Study.Layout(study.layout)]
    # No need to count further.
    enough = int(rounds_a_snippet * max(g.in_play for g in can_grow)) + 1
    dealt = Round.objects.filter(game__study=study, game__origin="")[:enough].count()
    for generator in can_grow:
        if generator.in_play < THIN_STOCK or dealt > rounds_a_snippet * generator.in_play:
            more = min(max(generator.in_play // 2, _FEWEST_ADDED), _MOST_ADDED)
            yield generator, min(generator.written + more, generator.most_stock)


def _is_backing_off(generator: Generator) -> bool:
    """A success deletes the failures before it."""
    failed = generator.jobs.filter(state=Job.State.FAILED).aggregate(
        times=Count("id"), last=Max("updated_at")
    )
    pause = min(_FIRST_RETRY * 2 ** min(failed["times"] - 1, 10), _LONGEST_RETRY)
    return bool(failed["times"]) and timezone.now() < failed["last"] + pause


def request_restocking() -> None:
    jobs = [
        Job(
            study=study,
            kind=Job.Kind.RESTOCK,
            generator=generator,
            queue=generator.kind,
            subject=str(target),
        )
        for study in Study.objects.filter(status=Study.Status.LIVE)
        for generator, target in _shortfalls(study)
        if not _is_backing_off(generator)
    ]
    # A generator has one unfinished job at most.
    Job.objects.bulk_create(jobs, ignore_conflicts=True)


@functools.lru_cache(2)
def _writers(name: str, digest: str) -> CorpusWriters:
    return CorpusWriters(name, Corpus.load(artifacts.fetch(digest)) if digest else None)


def restock(generator: Generator, target: int) -> None:
    """With the very weights, corpus and settings that its first snippets came from."""
    options = generator.decoding | {"name": generator.name, "count": target, "precision": None}
    if generator.kind == "lstm":
        options["checkpoint"] = artifacts.fetch(generator.checkpoint_sha256)
    writers = _writers(generator.corpus, generator.corpus_sha256) if generator.corpus else None
    add_generator(study := generator.study, options.get("model", generator.name), options, writers)
    decks_of(study)  # which publishes them
