"""Each player's best score in a study. Whoever reached a score first ranks higher."""

from datetime import datetime

from django.db.models import Q

from game.models import BestScore, Game, Study

SIZE = 10

Entries = list[dict[str, str | int]]


def record(game: Game, now: datetime) -> None:
    """Count a game's score as it grows, so that a game left unfinished still counts."""
    reached = {"score": game.score, "reached_at": now}
    best, _ = BestScore.objects.get_or_create(
        study_id=game.study_id, player_id=game.player_id, defaults=reached
    )
    if best.score < game.score:
        BestScore.objects.filter(pk=best.pk).update(**reached)


def top(study: Study) -> Entries:
    bests = BestScore.objects.filter(study=study).select_related("player")[:SIZE]
    return [{"name": best.player.public_name, "score": best.score} for best in bests]


def standing(game: Game) -> dict[str, int]:
    """Where the player of a finished game stands, by their best score."""
    bests = BestScore.objects.filter(study_id=game.study_id)
    own = bests.get(player_id=game.player_id)
    ahead = bests.filter(Q(score__gt=own.score) | Q(score=own.score, reached_at__lt=own.reached_at))
    return {"best": own.score, "rank": ahead.count() + 1, "players": bests.count()}
