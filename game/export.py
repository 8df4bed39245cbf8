"""Every round dealt in a study, as plain rows."""

from collections.abc import Iterator
from typing import Any

from django.db.models import F
from django.utils import timezone

from game.models import Round, Study
from game.rules import Author, Outcome, is_late


def round_rows(study: Study) -> Iterator[dict[str, Any]]:
    """Stream the rounds, game by game. Stage names are left out: a participant is a random id."""
    now = timezone.now()
    rounds = (
        Round.objects.filter(game__study=study)
        .order_by("game__started_at", "game_id", "number")
        .values(
            *("id", "game_id", "number", "snippet_id", "dealt_at", "deadline"),
            *("outcome", "guess", "correct", "response_ms"),
            player_id=F("game__player_id"),
            generator=F("snippet__generator__name"),
            text=F("snippet__text"),
            temperature=F("snippet__temperature"),
        )
    )
    for row in rounds.iterator():
        # A player who leaves never comes back to close the round, but its time still runs out.
        ran_out = row["outcome"] == Outcome.OPEN and is_late(row["deadline"], now)
        yield {
            "participant": str(row["player_id"]),
            "game": str(row["game_id"]),
            "round_id": str(row["id"]),
            "number": row["number"],
            "truth": (Author.GENERATED if row["generator"] else Author.REAL).value,
            "generator": row["generator"],
            "guess": row["guess"] or None,
            "correct": row["correct"],
            "outcome": Outcome.TIMEOUT.value if ran_out else row["outcome"],
            "response_ms": row["response_ms"],
            "text": row["text"],
            "sudden_death": study.rules.is_sudden_death(row["number"]),
            "snippet": row["snippet_id"],
            "temperature": row["temperature"],
            "dealt_at": row["dealt_at"].isoformat(timespec="milliseconds"),
            "study": study.slug,
        }
