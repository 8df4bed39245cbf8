"""Each player's best score in a study. Whoever reached a score first ranks higher."""

from datetime import datetime

from django.db.models import Q

from game.models import BestScore, Game, Player, Study
from game.names import HIDDEN_NAME

SIZE = 10

Entries = list[dict[str, str | int]]


def record(game: Game, now: datetime) -> None:
    """Count a game's score as it grows, so that a game left unfinished still counts."""
    reached = {"score": game.score, "reached_at": now}
    best, _ = BestScore.objects.get_or_create(
        study_id=game.study_id, participant_id=game.participant_id, defaults=reached
    )
    if best.score < game.score:
        BestScore.objects.filter(pk=best.pk).update(**reached)


def _name(player: Player | None) -> str:
    return player.public_name if player else HIDDEN_NAME


def top(study: Study) -> Entries:
    bests = BestScore.objects.filter(study=study).select_related("participant__player")[:SIZE]
    return [{"name": _name(best.participant.player), "score": best.score} for best in bests]


def standing(game: Game) -> dict[str, int | None]:
    """Where the player of a finished game stands, by their best score."""
    if not game.study.leaderboard:
        return dict.fromkeys(["best", "rank", "players"])
    bests = BestScore.objects.filter(study_id=game.study_id)
    own = bests.get(participant_id=game.participant_id)
    ahead = bests.filter(Q(score__gt=own.score) | Q(score=own.score, reached_at__lt=own.reached_at))
    return {"best": own.score, "rank": ahead.count() + 1, "players": bests.count()}
