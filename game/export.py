"""Every round dealt in a study, and who is to be paid, as plain rows."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db.models import Case, Count, F, Max, Min, Q, When
from django.utils import timezone

from game import outages
from game.models import Round, Study
from game.participants import LINK_FIELDS
from game.rules import Author, Outcome, Phase, is_late

PAYMENT_COLUMNS = (
    *LINK_FIELDS,
    "participant",
    "finished",
    "started_at",
    "finished_at",
    "answers",
    "checks_failed",
)


def shown_text(snippet: str) -> Case:
    """An imported round's players saw the text as it came, not as this study formats it."""
    return Case(When(game__origin="", then=f"{snippet}__text"), default=f"{snippet}__source_text")


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="milliseconds") if moment else None


def round_rows(study: Study) -> Iterator[dict[str, Any]]:
    """Stream the rounds, game by game. Stage names and recruiters' ids are left out."""
    now, was_interrupted = timezone.now(), outages.known()
    rounds = (
        Round.objects.filter(game__in=study.counted_games())
        .order_by("game__started_at", "game_id", "number")
        .values(
            *("id", "imported_id", "game_id", "game__imported_id", "game__origin", "number"),
            *("phase", "asked", "dealt_at", "deadline", "real_first"),
            *("outcome", "guess", "correct", "confidence", "response_ms"),
            *("snippet__number", "real_snippet__number"),
            pseudonym=F("game__participant__pseudonym"),
            expertise=F("game__participant__expertise"),
            generator=F("snippet__generator__name"),
            temperature=F("snippet__temperature"),
            text=shown_text("snippet"),
            real_text=shown_text("real_snippet"),
        )
    )
    for row in rounds.iterator():
        # A player who leaves never comes back to close the round, but its time still runs out.
        is_open_here = row["outcome"] == Outcome.OPEN and not row["game__origin"]
        if is_open_here and is_late(row["deadline"], now):
            is_void = was_interrupted(row["dealt_at"], row["deadline"])
            row["outcome"] = (Outcome.VOID if is_void else Outcome.TIMEOUT).value
        yield {
            "participant": row["pseudonym"],
            "game": row["game__imported_id"] or str(row["game_id"]),
            "round_id": row["imported_id"] or str(row["id"]),
            "number": row["number"],
            "truth": row["asked"] or (Author.GENERATED if row["generator"] else Author.REAL).value,
            "generator": row["generator"],
            "guess": row["guess"] or None,
            "correct": row["correct"],
            "outcome": row["outcome"],
            "response_ms": row["response_ms"],
            "text": row["text"],
            "sudden_death": row["phase"] == Phase.SUDDEN_DEATH,
            "snippet": row["snippet__number"],
            "temperature": row["temperature"],
            "dealt_at": _time(row["dealt_at"]),
            "study": study.slug,
            "phase": row["phase"],
            "paired": row["real_first"] is not None,
            "real_text": row["real_text"],
            "real_snippet": row["real_snippet__number"],
            "real_first": row["real_first"],
            "confidence": row["confidence"],
            "expertise": row["expertise"],
            "origin": row["game__origin"] or study.slug,
        }


def payment_rows(study: Study) -> Iterator[dict[str, Any]]:
    """The only place where recruiters' ids leave the database."""
    answered = Q(games__rounds__outcome=Outcome.ANSWERED)
    check = Q(games__rounds__phase=Phase.ATTENTION)
    recruits = study.participants.exclude(prolific_pid="").annotate(
        started_at=Min("games__started_at"),
        finished_at=Max("games__ended_at"),
        answers=Count("games__rounds", filter=answered & ~check),
        checks_failed=Count("games__rounds", filter=check & Q(games__rounds__correct=False)),
    )
    for row in () if study.is_draft else recruits.order_by("id").values():
        yield {name: row[field] for name, field in LINK_FIELDS.items()} | {
            "participant": row["pseudonym"],
            "finished": row["finished_at"] is not None,
            **{name: _time(row[name]) for name in ("started_at", "finished_at")},
            **{name: row[name] for name in ("answers", "checks_failed")},
        }
