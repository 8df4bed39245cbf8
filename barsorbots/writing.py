"""Snippets from any generator: a built-in network, an n-gram baseline, or a language model."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

from django.db.models import Sum

from barsorbots import artifacts
from barsorbots.errors import StudyError
from barsorbots.lifecycle import discard_trial_games
from barsorbots.stocking import StaleStockError, Stock
from barsorbots.storage import workspace
from barsorbots.studies import MOST_STOCK, add_harvest
from game.models import Generator, Snippet, Study
from generation.config import BUILT_IN, TEMPERATURE, Truncation
from generation.corpus import Corpus, Passage, cut_snippets
from generation.outside.tasks import Settings
from generation.outside.writing import OutsideGenerator, name_for
from generation.screening import Screen
from generation.text import normalise
from generation.workspace import STARTER

if TYPE_CHECKING:
    from generation.snippets import SnippetSource

Record = dict[str, Any]  # as `Harvest.as_record` gives it
Options = Mapping[str, Any]  # named as the commands' are, and as a generator's `decoding` is

_MOST_EXAMPLES, _TRIES = 20, 10
# These may differ between two runs of what is still one generator.
_INCIDENTAL = {"seed", "key_variable", "per_minute", "transformers", "precision", "also_in"}
_PLAYED = "This study has been played, so it can take no new generator. Clone it."


def passages(texts: Sequence[str]) -> list[Passage]:
    return [Passage(0, list(map(normalise, text.split("\n")))) for text in texts]


def _settings(options: Options) -> Settings:
    given = {
        field.name: options[field.name] for field in fields(Settings) if options.get(field.name)
    }
    return Settings(**given, truncation=Truncation(options.get("top_k"), options.get("top_p")))


def _write_outside(
    generator: OutsideGenerator, options: Options, keep: Callable[[Record], None]
) -> None:
    try:
        generator.write(options["count"], options["seed"])
    finally:  # an endpoint's samples have been paid for
        if generator.harvest.snippets:
            keep(generator.as_record())


class CorpusWriters:
    """Every generator that learns from one corpus's training split."""

    def __init__(self, name: str, corpus: Corpus | None = None) -> None:
        self.name, self.corpus = name, corpus or workspace().corpus(name)

    @cached_property
    def source(self) -> "SnippetSource":
        from generation.snippets import SnippetSource  # slow: it needs torch

        return SnippetSource(self.corpus)

    def write(self, model: str, options: Options, keep: Callable[[Record], None]) -> None:
        settings = _settings(options)
        if model not in BUILT_IN:
            examples = ["\n".join(s.lines) for s in cut_snippets(self.corpus.train, Random(0))]
            generator = OutsideGenerator(
                model, examples, Screen(self.corpus.train).rejection, settings
            )
            return _write_outside(generator, options, keep)
        checkpoint = (
            options.get("checkpoint") or workspace().trained(self.name, self.corpus, [model])[model]
        )
        chosen = {name: options.get(name) for name in ("count", "seed", "precision", "outline")}
        temperature = options.get("temperature") or TEMPERATURE
        return keep(
            self.source.stock(
                checkpoint, temperature=temperature, truncation=settings.truncation, **chosen
            )
        )

    def record(self, model: str, options: Options) -> Record:
        self.write(model, options, (records := list[Record]()).append)
        return records[0]


def for_restocking(model: str, options: Options, corpus: str = "") -> Record:
    """What a new generator needs so that a worker on any machine can write more."""
    # An endpoint may charge, so workers leave it alone unless they are told otherwise.
    usual = 0 if model.startswith("openai:") else MOST_STOCK
    found = {
        "corpus": corpus,
        "most_stock": usual if options.get("most") is None else options["most"],
    }
    if model in BUILT_IN:
        artifacts.share(workspace().checkpoint(corpus, model))
    if corpus and corpus != STARTER:
        found["corpus_sha256"] = artifacts.share(workspace().corpus_file(corpus))
    return found


def _examples(study: Study, model: str, earlier: Generator | None) -> list[Snippet]:
    """The same ones each time, starting with any that are set aside already."""
    usable = study.snippets.filter(generator=None, use__in=[Snippet.Use.PLAY, Snippet.Use.TRAINING])
    real = sorted(
        usable,
        key=lambda s: (s.use == Snippet.Use.PLAY, hashlib.sha256(s.source_text.encode()).digest()),
    )
    wanted = len(real) // 2 if model.startswith("ngram:") else min(len(real) // 4, _MOST_EXAMPLES)
    if not wanted:
        raise StudyError(
            f"{model} needs examples. Import at least four real texts first, or name a --corpus."
        )
    return real[: earlier.decoding.get("examples", wanted) if earlier else wanted]


def _check_same(generator: Generator, record: Record, model: str) -> None:
    def identity(checkpoint: str, decoding: Options) -> tuple[str, Options]:
        return checkpoint, {
            k: v for k, v in decoding.items() if k not in _INCIDENTAL and v is not None
        }

    before = identity(generator.checkpoint_sha256, {"model": generator.name} | generator.decoding)
    if before != identity(record["checkpoint_sha256"], {"model": model} | record["decoding"]):
        raise StudyError(
            f"{generator.name} was made with other weights or settings: {generator.decoding}. "
            "Give this one another --name."
        )


def _written(study: Study, name: str) -> int:
    return study.snippets.filter(generator__name=name).aggregate(n=Sum("copies", default=0))["n"]


def _store(
    study: Study, name: str, model: str, record: Record, written: int, seen: set[int]
) -> None:
    """The record follows on from `written` snippets. If there are more, another run was first."""
    for tries_left in reversed(range(_TRIES)):
        study.refresh_from_db()  # writing may have taken hours
        if _written(study, name) != written:
            return
        add_harvest(stock := Stock(study), name, record, model)
        study.corpus = study.corpus or record.get("corpus", "")
        for snippet in stock.snippets:
            snippet.use = Snippet.Use.TRAINING if snippet.pk in seen else snippet.use
        try:
            with stock.saving():
                if not written:
                    discard_trial_games(study, _PLAYED)
            return
        except StaleStockError:  # another generator's worker has just saved
            if not tries_left:
                raise


def add_generator(
    study: Study, model: str, options: Options, writers: CorpusWriters | None = None
) -> Generator:
    """Bring a generator's stock up to `count`. Real texts that it sees are never dealt again."""
    name = options.get("name") or name_for(model)
    earlier = study.generators.filter(name=name).first()
    if not earlier and study.has_guesses(imported=False):
        raise StudyError(_PLAYED)
    if earlier and options.get("most") is not None:
        study.generators.filter(name=name).update(most_stock=options["most"])
    written = _written(study, name)
    if earlier and written >= options["count"]:
        return earlier
    options = {**options, "count": options["count"] - written, "seed": options["seed"] + written}
    corpus = options.get("corpus") or (earlier.corpus if earlier else study.corpus)
    examples = [] if corpus or model in BUILT_IN else _examples(study, model, earlier)
    is_shown = model.startswith("ngram:") or "{examples}" in (options.get("prompt") or "{examples}")

    def keep(record: Record) -> None:
        if earlier:
            _check_same(earlier, record, model)
        else:
            record |= for_restocking(model, options, corpus)
        _store(study, name, model, record, written, {s.pk for s in examples if is_shown})

    if corpus:
        (writers or CorpusWriters(corpus)).write(model, options, keep)
    elif model in BUILT_IN:
        raise StudyError(f"Name the --corpus that {model} was trained on.")
    else:
        texts = [snippet.source_text for snippet in examples]
        screen = Screen(passages(texts)).copy_rejection
        _write_outside(OutsideGenerator(model, texts, screen, _settings(options)), options, keep)
    return study.generators.get(name=name)
