"""Snippets from any generator: a built-in network, an n-gram baseline, or a language model."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

from barsorbots.errors import StudyError
from barsorbots.lifecycle import discard_trial_games
from barsorbots.stocking import Stock
from barsorbots.storage import workspace
from barsorbots.studies import add_harvest
from game.models import Generator, Snippet, Study
from generation.config import GENERATORS, TEMPERATURE, Truncation
from generation.corpus import Passage, cut_snippets
from generation.outside.tasks import Settings
from generation.outside.writing import OutsideGenerator, name_for
from generation.screening import Screen
from generation.text import normalise

if TYPE_CHECKING:
    from generation.snippets import SnippetSource

Record = dict[str, Any]  # as `Harvest.as_record` gives it
Options = Mapping[str, Any]  # named as the commands' are, and as a generator's `decoding` is

_MOST_EXAMPLES = 20
# These may differ between two runs of what is still one generator.
_INCIDENTAL = {"seed", "key_variable", "per_minute", "transformers"}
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

    def __init__(self, name: str) -> None:
        self.name, self.corpus = name, workspace().corpus(name)

    @cached_property
    def source(self) -> "SnippetSource":
        from generation.snippets import SnippetSource  # slow: it needs torch

        return SnippetSource(self.corpus)

    def write(self, model: str, options: Options, keep: Callable[[Record], None]) -> None:
        settings = _settings(options)
        if model not in GENERATORS:
            examples = ["\n".join(s.lines) for s in cut_snippets(self.corpus.train, Random(0))]
            generator = OutsideGenerator(
                model, examples, Screen(self.corpus.train).rejection, settings
            )
            generator.harvest.decoding["corpus"] = self.name
            return _write_outside(generator, options, keep)
        checkpoint = workspace().trained(self.name, self.corpus, [model])[model]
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


def _check_same(generator: Generator, record: Record) -> None:
    def identity(checkpoint: str, decoding: Options) -> tuple[str, Options]:
        return checkpoint, {
            k: v for k, v in decoding.items() if k not in _INCIDENTAL and v is not None
        }

    if identity(generator.checkpoint_sha256, generator.decoding) != identity(
        record["checkpoint_sha256"], record["decoding"]
    ):
        raise StudyError(
            f"{generator.name} was made with other weights or settings: "
            f"{generator.decoding}. Give this one another --name."
        )


@contextmanager
def _restocking(study: Study, *, is_new: bool) -> Iterator[Stock]:
    study.refresh_from_db()  # writing may have taken hours
    yield (stock := Stock(study))
    with stock.saving():
        if is_new:
            discard_trial_games(study, _PLAYED)


def add_generator(study: Study, model: str, options: Options) -> Generator:
    """Bring a generator's stock up to `count`. Real texts that it sees are never dealt again."""
    name = options.get("name") or name_for(model)
    earlier = study.generators.filter(name=name).first()
    if not earlier and study.has_guesses(imported=False):
        raise StudyError(_PLAYED)
    written = sum(earlier.snippets.values_list("copies", flat=True)) if earlier else 0
    if earlier and written >= options["count"]:
        return earlier
    options = {**options, "count": options["count"] - written, "seed": options["seed"] + written}
    corpus, examples = options.get("corpus") or study.corpus, list[Snippet]()

    def keep(record: Record) -> None:
        if earlier:
            _check_same(earlier, record)
        shown = {
            s.pk
            for s in examples
            if record["kind"] == "ngram" or "{examples}" in (options.get("prompt") or "{examples}")
        }
        with _restocking(study, is_new=not earlier) as stock:
            add_harvest(stock, name, record, model)
            study.corpus = study.corpus or corpus
            for snippet in stock.snippets:
                snippet.use = Snippet.Use.TRAINING if snippet.pk in shown else snippet.use

    if corpus:
        CorpusWriters(corpus).write(model, options, keep)
    elif model in GENERATORS:
        raise StudyError(f"Name the --corpus that {model} was trained on.")
    else:
        examples += _examples(study, model, earlier)
        texts = [snippet.source_text for snippet in examples]
        _write_outside(
            OutsideGenerator(
                model, texts, Screen(passages(texts)).copy_rejection, _settings(options)
            ),
            options,
            keep,
        )
    return study.generators.get(name=name)
