"""Add a file's snippets, or its rounds and their snippets, to a study: all of them or none."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from analysis.sample import MOST_GENERATORS, ORIGINAL_GAME
from analysis.study_files import Row, StudyFile
from barsorbots.errors import StudyError
from barsorbots.lifecycle import discard_trial_games, redesign
from barsorbots.stocking import Stock
from commons.progress import progress
from game.models import Game, Participant, Round, Study
from game.rules import Author, Outcome, Phase
from generation.config import PAPER_GENERATORS, describe

_PLAYED = (
    "This study has been played, so it can take only more snippets from its own generators. "
    "Import into a new study, or a clone."
)
_ORIGINAL = "Manjavacas, Karsdorp and Kestemont (2019)"
_ORIGINAL_DESCRIPTION = f"Real rap, against the six neural networks of {_ORIGINAL}."

RoundKey = tuple[str, str, str, int]  # origin, participant, game, number


def suggested_design(file: StudyFile) -> dict[str, Any]:
    """For a study that this file starts."""
    if any(row["origin"] == ORIGINAL_GAME for row in file.rounds):
        return {"title": "The original game", "description": _ORIGINAL_DESCRIPTION}
    shown = {row["paired"] for row in file.rounds if row["text"]}
    return {"layout": Study.Layout.PAIRED} if shown == {True} else {}


def _declare_generator(stock: Stock, row: Row) -> None:
    if name := row["generator"]:
        is_papers = row.get("origin") == ORIGINAL_GAME and name in PAPER_GENERATORS
        description = f"{describe(name)} From {_ORIGINAL}." if is_papers else ""
        stock.generator(name, kind="imported", description=description)


def _key(row: Row) -> RoundKey:
    return row["origin"], row["participant"], row["game"], row["number"]


def _stored_rounds(study: Study) -> dict[RoundKey, Round]:
    rounds = (
        Round.objects.filter(game__in=study.counted_games()) if study.pk else Round.objects.none()
    )
    return {
        (
            game.origin or study.slug,
            game.participant.pseudonym,
            game.imported_id or str(game.id),
            each.number,
        ): each
        for each in rounds.select_related("game__participant").iterator()
        for game in [each.game]
    }


def _whole(value: float | None) -> int | None:
    return None if value is None else round(value)


def _round(stock: Stock, row: Row) -> Round:
    truth, answered = Author(row["truth"]), row["outcome"] == Outcome.ANSWERED
    made = Round(
        **{
            name: row[name]
            for name in ("number", "phase", "outcome", "dealt_at", "correct", "real_first")
        },
        **{name: _whole(row[name]) for name in ("confidence", "response_ms")},
        imported_id=row["round_id"],
        deadline=row["dealt_at"] or timezone.now(),
        guess=(truth if row["correct"] else truth.other) if answered else "",
    )
    if row["phase"] == Phase.ATTENTION:
        made.asked = truth
        return made
    _declare_generator(stock, row)
    made.snippet = stock.as_played(
        row["generator"], row["text"], _whole(row["snippet"]), temperature=row["temperature"]
    )
    if row["paired"]:
        made.real_snippet = stock.as_played("", row["real_text"], _whole(row["real_snippet"]))
    return made


def _is_news(row: Row, stored: Round | None) -> bool:
    """A later export may close a round that was open. Any other difference is a mistake."""
    if stored is None or (stored.is_open and stored.game.origin and row["outcome"] != Outcome.OPEN):
        return True
    if row["outcome"] == Outcome.ANSWERED and row["correct"] != stored.correct:
        raise StudyError(f"Row {row['row']} is a round that the study has with another answer.")
    return False


def _store_rounds(
    study: Study, rounds: Sequence[tuple[Row, Round]], stored: Mapping[RoundKey, Round]
) -> None:
    games = {key[:3]: each.game for key, each in stored.items()}
    people = {game.participant.pseudonym: game.participant for game in games.values()}
    now = timezone.now()
    for place, (row, each) in enumerate(rounds):
        if (name := row["participant"]) not in people:
            people[name] = Participant(
                study=study, pseudonym=name, expertise=_whole(row["expertise"])
            )
        if (key := _key(row))[:3] not in games:
            # Exports list games by their start, so those without one keep the file's order.
            start = row["dealt_at"] or now + timedelta(microseconds=place)
            games[key[:3]] = Game(
                study=study,
                participant=people[name],
                started_at=start,
                ended_at=start,
                origin=row["origin"],
                imported_id=row["game"],
            )
        each.game = games[key[:3]]
        if key in stored:
            stored[key].delete()
    Participant.objects.bulk_create(
        (p for p in people.values() if p._state.adding), batch_size=1000
    )
    Game.objects.bulk_create(
        (game for game in games.values() if game._state.adding), batch_size=1000
    )
    for start in progress(range(0, len(rounds), 1000), "Storing, in thousands of rounds"):
        Round.objects.bulk_create(each for _, each in rounds[start : start + 1000])


def import_file(
    study: Study, file: StudyFile, design: Mapping[str, Any] | None = None
) -> dict[str, int]:
    """The study may be unsaved. Returns how many snippets and guesses were new."""
    stock, stored = Stock(study), _stored_rounds(study) if file.rounds else {}
    redesigned = redesign(stock, design or {})
    for row in progress(file.snippets, "Reading texts"):
        _declare_generator(stock, row)
        stock.add(row["generator"], row["text"], credit=row["credit"])
    rounds = [
        (row, _round(stock, row))
        for row in progress(file.rounds, "Reading rounds")
        if _is_news(row, stored.get(_key(row)))
    ]
    if len(stock.generators) > MOST_GENERATORS:
        raise StudyError(
            f"A study may have {MOST_GENERATORS} generators, "
            f"and this would give it {len(stock.generators):,}. Is `source` the right column?"
        )
    # Each of these would change what later players face, and so bias the comparison.
    is_another_design = (
        redesigned or rounds or any(not s.generator or not s.generator.pk for s in stock.new)
    )
    if is_another_design and study.has_guesses(imported=False):
        raise StudyError(_PLAYED)
    with stock.saving():
        if is_another_design:
            discard_trial_games(study, _PLAYED)
        _store_rounds(study, rounds, stored)
    return {"snippets": len(stock.new), "guesses": len(rounds)}


def preview(file: StudyFile) -> dict[str, Any]:
    sources = [
        {"source": source or "real", "texts": len(texts), "samples": texts[:3]}
        for source, texts in file.texts().items()
        if texts
    ]
    return {"sources": sources[: MOST_GENERATORS + 1], "guesses": len(file.rounds)}
