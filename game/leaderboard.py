"""Each player's best score in a study. Whoever reached a score first ranks higher."""

import time

from django.db.models import Count, Q

from game.models import BestScore, Study
from game.names import HIDDEN_NAME
from game.state import GameState

SIZE = 10
_CROWD, _RECOUNT_SECONDS = 1000, 10  # with more players, ranks come from a count that is this old

Entries = list[dict[str, str | int]]

# Each study's players by score, and until when.
tallies: dict[int, tuple[float, dict[int, int]]] = {}


def top(study: Study) -> Entries:
    columns = ("participant__player__name", "participant__player__name_hidden", "score")
    bests = BestScore.objects.filter(study=study).values_list(*columns)[:SIZE]
    return [
        {"name": HIDDEN_NAME if hidden or not name else name, "score": score}
        for name, hidden, score in bests
    ]


def _tally(study: Study) -> dict[int, int]:
    until, tally = tallies.get(study.pk, (0.0, {}))
    if (now := time.monotonic()) > until:
        scores = BestScore.objects.filter(study=study).order_by().values_list("score")
        tally = dict(scores.annotate(players=Count("*")))
        # However many there are, counting them takes a tiny share of the time.
        tallies[study.pk] = now + max(_RECOUNT_SECONDS, sum(tally.values()) / 5000), tally
    return tally


def standing(study: Study, game: GameState) -> dict[str, int | None]:
    """Where the player of a finished game stands, by their best score."""
    if not study.leaderboard or game.best is None:
        return dict.fromkeys(["best", "rank", "players"])
    tally, bests = _tally(study), BestScore.objects.filter(study=study)
    players, higher = sum(tally.values()), sum(n for score, n in tally.items() if score > game.best)
    ahead = Q(score__gt=game.best) | Q(score=game.best, reached_at__lt=game.best_at)
    if players <= _CROWD:
        counts = bests.aggregate(players=Count("*"), ahead=Count("score", filter=ahead))
        players, rank = counts["players"], counts["ahead"] + 1
    elif higher < SIZE:  # it must agree with the board
        rank = bests.filter(ahead, score__gte=game.best).count() + 1
    else:
        rank = higher + max(tally.get(game.best, 0), 1)
    return {"best": game.best, "rank": rank, "players": max(players, rank)}
