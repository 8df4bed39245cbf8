"""Gather a study's texts and rounds for the audit: of shape, copies, and thin stock."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Count, Q

from analysis.verdicts import (
    THIN_STOCK,
    Findings,
    shape_finding,
    shape_warnings,
    snippet_warnings,
    stock_warnings,
)
from barsorbots.storage import workspace
from barsorbots.writing import passages
from game.export import shown_text
from game.models import Round, Snippet, Study
from game.rules import SCORED
from generation.screening import Screen

Decks = Mapping[str, Sequence[Snippet]]  # what is dealt from each source; "" is the real one

_ENOUGH_ROUNDS = 1000  # to measure shape on, in place of the decks that they came from


def _names(study: Study) -> dict[int | None, str]:
    return dict(study.generators.order_by("id").values_list("id", "name"))


def _in_play(study: Study) -> dict[str, list[Snippet]]:
    names = _names(study)
    found: dict[str, list[Snippet]] = {name: [] for name in ("", *names.values())}
    for snippet in (
        study.snippets.filter(use=Snippet.Use.PLAY).defer("rhymes", "template").order_by("id")
    ):
        found[names.get(snippet.generator_id, "")].append(snippet)
    return found


def _decks(in_play: Decks) -> Decks:
    return {**in_play, "": [s for s in in_play[""] if s.matched_to_id] or in_play[""]}


def _deck_tells(study: Study, decks: Decks) -> Findings | None:
    """Each text is weighted by its chance of being dealt."""
    from analysis.tells import Dealt, measure_tells  # scikit-learn is slow to import

    names, piles = _names(study), defaultdict(list)
    for source, deck in decks.items():
        for snippet in deck:
            piles[not source, source or names.get(snippet.matched_to_id, "")].append(
                (snippet.text, snippet.copies if source else 1)
            )
    return measure_tells(
        Dealt(text, *kind, copies / total)
        for kind, pile in piles.items()
        for total in [sum(copies for _, copies in pile)]
        for text, copies in pile
    )


def round_tells(study: Study, origin: Q) -> Findings | None:
    """On the rounds that were dealt, as their players saw them."""
    from analysis.tells import Dealt, measure_tells

    rounds = Round.objects.filter(origin, game__in=study.counted_games(), phase__in=SCORED)
    dealt = [
        Dealt(text, not generator, generator or match or "", times)
        for side in ("snippet", "real_snippet")
        for text, generator, match, times in rounds.filter(**{f"{side}__isnull": False})
        .values_list(shown_text(side), f"{side}__generator__name", f"{side}__matched_to__name")
        .annotate(Count("id"))
    ]
    found = measure_tells(dealt)
    return found and found | {"rounds": rounds.count()}


def shape_for_report(study: Study, origin: str | None) -> Findings:
    """For the rounds of this origin, or of all. A few rounds are measured better by their decks."""
    here, rounds = Q(game__origin=""), Round.objects.filter(game__in=study.counted_games())
    chosen = (
        Q() if origin is None else Q(game__origin=origin) | (here if origin == study.slug else Q())
    )
    rounds = rounds.filter(chosen)
    if rounds.exclude(here).exists() or rounds.count() >= _ENOUGH_ROUNDS:
        found = round_tells(study, chosen)
    else:
        found = _deck_tells(study, _decks(_in_play(study)))
    return {key: found and found[key] for key in ("shape_accuracy", "standard_error")}


def _copies(study: Study, decks: Decks, corpus: str) -> dict[str, list[int]]:
    """Generated texts that copy training or real text, and real ones that a generator has seen."""

    def real(**which: Any) -> list[str]:
        return list(
            study.snippets.filter(generator=None, **which).values_list("source_text", flat=True)
        )

    training = Screen(
        passages(real(use=Snippet.Use.TRAINING))
        + (workspace().corpus(corpus).train if corpus else [])
    )
    screens = [training, Screen(passages(real()))]
    return {
        source: [
            snippet.number
            for snippet, passage in zip(deck, passages([s.source_text for s in deck]), strict=True)
            if any(screen.is_copy(passage.lines) for screen in (screens if source else [training]))
        ]
        for source, deck in decks.items()
    }


def _warnings(study: Study, in_play: Decks, tells: Findings | None) -> list[str]:
    sizes = {source: len(deck) for source, deck in _decks(in_play).items()}
    return [
        *shape_warnings(tells, len(in_play[""]), is_matched=study.match_shape),
        *stock_warnings(sizes, study.rounds + study.practice_rounds),
    ]


def launch_warnings(study: Study) -> list[str]:
    """The part of an audit that is quick enough to follow every change."""
    in_play = _in_play(study)
    return _warnings(study, in_play, _deck_tells(study, _decks(in_play)))


def _duplicates(decks: Decks) -> dict[str, list[int]]:
    times = Counter(snippet.text for deck in decks.values() for snippet in deck)
    return {
        source: [s.number for s in deck if s.copies > 1 or times[s.text] > 1]
        for source, deck in decks.items()
    }


def audit(study: Study, corpus: str | None = None) -> Findings:
    decks = _decks(in_play := _in_play(study))
    tells, duplicates = _deck_tells(study, decks), _duplicates(in_play)
    copied = _copies(study, decks, corpus := corpus or study.corpus)
    measured = {
        "the texts that it deals": tells,
        "the rounds played here": (played := round_tells(study, Q(game__origin=""))),
        "the imported rounds": (imported := round_tells(study, ~Q(game__origin=""))),
    }
    nothing: Findings = {"shape_accuracy": None, "standard_error": None, "tells": []}
    sources = {
        source: {
            "snippets": len(in_play[source]),
            "dealt": len(deck),
            "thin": len(deck) < THIN_STOCK,
        }
        | {"duplicates": len(duplicates[source]), "duplicate_snippets": duplicates[source]}
        | {"copied": len(copied[source]), "copied_snippets": copied[source]}
        | (tells["generators"].get(source, nothing) if tells else nothing)
        for source, deck in decks.items()
    }
    return (tells or nothing) | {
        "study": study.slug,
        "corpus": corpus or None,
        "real": sources.pop(""),
        "generators": sources,
        "played": played,
        "imported": imported,
        "warnings": [
            *_warnings(study, in_play, tells),
            *snippet_warnings("Sharing a passage with training text, or with a real one", copied),
            *snippet_warnings("Given more than once", duplicates),
        ],
        "findings": [shape_finding(where, found) for where, found in measured.items() if found],
    }
