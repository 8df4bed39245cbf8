"""Every change to a study's texts or design: made in memory, matched in shape, then saved whole."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from uuid import uuid4

from django.db import IntegrityError, transaction

from analysis.matching import match_shapes
from barsorbots.errors import StudyError
from game.models import Generator, Snippet, Study
from generation.presenting import Formatter
from generation.slurs import is_explicit

EXPLICIT_WARNING = "Some of the texts have explicit or offensive language."
_EDITABLE = ("text", "rhymes", "copies", "use")
_BARE = Formatter(masking="none")
_AT_ONCE = 900  # ids in one query


class StaleStockError(StudyError):
    pass


def source_of(snippet: Snippet) -> str:
    return snippet.generator.name if snippet.generator else ""


class Stock:
    """The slow work is done outside the transaction, so that play never waits for it."""

    def __init__(self, study: Study) -> None:
        self.study = study
        stored = list(study.generators.order_by("id")) if study.pk else []
        self.generators = {generator.name: generator for generator in stored}
        self.snippets = list(study.snippets.order_by("id")) if study.pk else []
        by_id: dict[int | None, Generator] = {generator.pk: generator for generator in stored}
        for snippet in self.snippets:
            snippet.generator = by_id.get(snippet.generator_id)  # or each would be a query
        self._stored = {s.pk: [getattr(s, name) for name in _EDITABLE] for s in self.snippets}
        self._numbers = {snippet.number for snippet in self.snippets}
        self._times_added: dict[int, int] = {}

    @cached_property
    def _by_wording(self) -> dict[tuple[str, str], Snippet]:
        originals = (s for s in reversed(self.snippets) if s.use != Snippet.Use.TWIN)
        return {(source_of(s), _BARE.text(s.source_text)): s for s in originals}

    @cached_property
    def _by_spelling(self) -> dict[tuple[str, str], Snippet]:
        return {(source_of(s), s.source_text): s for s in reversed(self.snippets)}

    @property
    def new(self) -> list[Snippet]:
        return self.snippets[len(self._stored) :]

    def in_play(self, source: str) -> list[Snippet]:
        return [s for s in self.snippets if s.use == Snippet.Use.PLAY and source_of(s) == source]

    def generator(self, name: str, **provenance: Any) -> Generator:
        if name not in self.generators:
            self.generators[name] = Generator(study=self.study, name=name, **provenance)
        return self.generators[name]

    def _append(self, source: str, text: str, number: int | None, **details: Any) -> Snippet:
        generator = self.generators[source] if source else None
        snippet = Snippet(study=self.study, generator=generator, source_text=text, **details)
        if number is not None and number not in self._numbers:
            snippet.number = number
            self._numbers.add(number)
        self.snippets.append(self._present(snippet))
        return snippet

    def copy(self, source: str, *, source_text: str, text: str, **details: Any) -> None:
        self._append(source, source_text, **details)

    def add(self, source: str, text: str, *, fresh: bool = False, **details: Any) -> None:
        """A text that comes again is counted, so that it is dealt as often as it was written.

        Unless it is `fresh` from a model, it may be the same file again, which counts for nothing.
        """
        if not (snippet := self._by_wording.get(key := (source, _BARE.text(text)))):
            snippet = self._by_wording[key] = self._append(source, text, None, copies=0, **details)
        times = self._times_added[id(snippet)] = self._times_added.get(id(snippet), 0) + 1
        snippet.copies = snippet.copies + 1 if fresh else max(snippet.copies, times)

    def as_played(self, source: str, text: str, number: int | None, **details: Any) -> Snippet:
        """The snippet of an imported round, spelled exactly as its player saw it."""
        by_wording = self._by_wording
        if not (snippet := self._by_spelling.get((source, text))):
            snippet = self._by_spelling[source, text] = self._append(
                source, text, number, **details
            )
            if by_wording.setdefault((source, _BARE.text(text)), snippet) is not snippet:
                snippet.use = Snippet.Use.TWIN
        return snippet

    def _present(self, snippet: Snippet) -> Snippet:
        formatter = Formatter(self.study.lower_case, self.study.masking)
        snippet.text = formatter.text(snippet.source_text)
        snippet.rhymes = formatter.rhymes(snippet.source_text)
        return snippet

    def present_again(self) -> None:
        for snippet in self.snippets:
            self._present(snippet)

    def _match(self) -> Mapping[int, Generator]:
        """By each chosen real snippet's `id()`, since new ones have no key yet."""
        if not self.study.match_shape:
            return {}
        real, generators = self.in_play(""), list(self.generators.values())
        stocks = [
            [s.text for s in self.in_play(g.name) for _ in range(s.copies)] for g in generators
        ]
        chosen = match_shapes([snippet.text for snippet in real], stocks)
        return {id(real[index]): generators[stock] for index, stock in chosen.items()}

    def _claim_study(self) -> None:
        study, stored = self.study, Study.objects.select_for_update(no_key=True)
        if study.pk:
            current = stored.get(pk=study.pk)
            if current.stock_version != study.stock_version:
                raise StaleStockError("Someone else has just changed this study. Try again.")
            study.status = current.status
        study.stock_version = uuid4()
        try:
            study.save()
        except IntegrityError:
            raise StudyError(f"There is a study {study.slug!r} already.") from None

    def _store_snippets(self, matches: Mapping[int, Generator]) -> None:
        moved: dict[Generator | None, list[int]] = {}
        for snippet in self.snippets:
            match = matches.get(id(snippet))
            if snippet.pk and snippet.matched_to_id != (match and match.pk):
                moved.setdefault(match, []).append(snippet.pk)
            snippet.matched_to = match
        for match, ids in moved.items():
            for start in range(0, len(ids), _AT_ONCE):
                Snippet.objects.filter(pk__in=ids[start : start + _AT_ONCE]).update(
                    matched_to=match
                )
        for snippet in self.snippets[: len(self._stored)]:
            if [getattr(snippet, name) for name in _EDITABLE] != self._stored[snippet.pk]:
                snippet.save(update_fields=_EDITABLE)
        unnumbered = (snippet for snippet in self.new if snippet.number is None)
        for number, snippet in enumerate(unnumbered, start=max(self._numbers, default=0) + 1):
            snippet.number = number
        Snippet.objects.bulk_create(self.new, batch_size=1000)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """The block runs in the same transaction, once the stock is stored. Use a stock once."""
        matches, study = self._match(), self.study
        if not (study.content_warning or study.is_frozen):
            explicit = any(is_explicit(snippet.source_text) for snippet in self.new)
            study.content_warning = EXPLICIT_WARNING * explicit
        with transaction.atomic():
            self._claim_study()
            for generator in self.generators.values():
                generator.save()
            self._store_snippets(matches)
            yield

    def save(self) -> None:
        with self.saving():
            pass
