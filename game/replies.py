"""What players are sent. Nothing about an open round depends on who wrote it."""

from collections import Counter
from typing import Any

from django.utils import timezone

from game import leaderboard
from game.models import Game, Round
from game.rules import milliseconds

Reply = dict[str, Any]


def _question(round_: Round) -> Reply:
    return {
        "id": str(round_.id),
        "number": round_.number,
        "lines": round_.snippet.lines,
        "remaining_ms": milliseconds(round_.deadline - timezone.now()),
        "sudden_death": round_.game.study.rules.is_sudden_death(round_.number),
    }


def result(round_: Round) -> Reply:
    """The reveal of a closed round. It is the same however often, and however late, it is read."""
    snippet, generator = round_.snippet, round_.snippet.generator
    return {
        "correct": bool(round_.correct),
        "truth": snippet.truth,
        "score": round_.score,
        "over": round_.game.study.rules.ends_game(round_.number, round_.correct),
        "outcome": round_.outcome,
        "number": round_.number,
        "lines": snippet.lines,
        "rhymes": snippet.rhymes,
        "generator": generator.name if generator else None,
        "credit": generator.description if generator else snippet.credit,
    }


def _history(game: Game) -> list[bool | None]:
    """Right, wrong or out of time, for each closed round."""
    closed = game.rounds.filter(score__isnull=False).order_by("number")
    return list(closed.values_list("correct", flat=True))


def _summary(game: Game) -> Reply:
    misses = game.rounds.filter(correct=False, snippet__generator__isnull=False).order_by("number")
    fooled_by = Counter(misses.values_list("snippet__generator__name", flat=True)).most_common()
    return {
        **leaderboard.standing(game),
        "fooled_by": [{"generator": name, "times": times} for name, times in fooled_by],
    }


def state(latest: Round) -> Reply:
    """A game as of its latest round."""
    game = latest.game
    return {
        "game": str(game.id),
        "score": game.score,
        "over": game.over,
        "round": _question(latest) if latest.is_open else None,
        "result": None if latest.is_open else result(latest),
        "history": _history(game),
        "summary": _summary(game) if game.over else None,
    }
