"""What players are sent. Nothing about an open round depends on who wrote it."""

from collections import Counter
from typing import Any

from django.utils import timezone

from game import leaderboard
from game.models import Game, Round, Study
from game.rules import Author, Phase, milliseconds

Reply = dict[str, Any]

_SCORED = [phase for phase in Phase if phase.scores]


def _instruction(answer: str) -> list[str]:
    return ["this round only checks that you are reading,", f"so please choose {answer}"]


def texts(round_: Round) -> Reply:
    """`lines`, and in a pair `second_lines` too."""
    if round_.snippet is None:
        is_real = round_.truth == Author.REAL
        if round_.game.study.layout != Study.Layout.PAIRED:
            return {"lines": _instruction("bars: real" if is_real else "bots: generated")}
        return dict.fromkeys(
            ["lines", "second_lines"], _instruction("text a" if is_real else "text b")
        )
    shown = [round_.snippet, round_.real_snippet][:: -1 if round_.real_first else 1]
    return {
        key: each.lines for key, each in zip(["lines", "second_lines"], shown, strict=True) if each
    }


def _question(round_: Round) -> Reply:
    return {
        "id": str(round_.id),
        "number": round_.number,
        **texts(round_),
        "remaining_ms": milliseconds(round_.deadline - timezone.now()),
        "sudden_death": round_.phase == Phase.SUDDEN_DEATH,
    }


def reveal(round_: Round) -> Reply:
    """Who wrote a closed round. All null where the study gives no feedback."""
    found: Reply = dict.fromkeys(["correct", "truth", "generator", "credit"]) | {"rhymes": []}
    if not (round_.game.study.feedback or round_.phase == Phase.PRACTICE):
        return found
    found |= {"correct": bool(round_.correct), "truth": round_.facing(round_.truth)}
    if snippet := round_.snippet:
        generator, real = snippet.generator, round_.real_snippet
        found["generator"] = generator and generator.name
        found["credit"] = generator.description if generator else snippet.credit
        found |= {"real_credit": real.credit} if real else {"rhymes": snippet.rhymes}
    return found


def result(round_: Round) -> Reply:
    """A closed round. It is the same however often, and however late, it is read."""
    study = round_.game.study
    over = study.rules.ends_game(round_.number, round_.correct)
    return {
        **reveal(round_),
        "score": round_.score if study.feedback or over else None,
        "over": over,
        "outcome": round_.outcome,
        "number": round_.number,
        "phase": round_.phase,
        **texts(round_),
    }


def _history(game: Game) -> list[bool | None]:
    """Right, wrong or out of time, for each closed round."""
    closed = game.rounds.filter(score__isnull=False).order_by("number")
    return list(closed.values_list("correct", flat=True)) if game.study.feedback else []


def _summary(game: Game) -> Reply:
    study = game.study
    misses = game.rounds.filter(correct=False, phase__in=_SCORED, snippet__generator__isnull=False)
    names = misses.order_by("number").values_list("snippet__generator__name", flat=True)
    fooled_by = Counter(names if study.feedback else ()).most_common()
    return {
        **leaderboard.standing(game),
        "fooled_by": [{"generator": name, "times": times} for name, times in fooled_by],
        "debrief": study.debrief,
        "completion_code": study.completion_code,
        "can_replay": not (game.participant.prolific_pid or study.completion_code),
    }


def state(latest: Round) -> Reply:
    """A game as of its latest round."""
    game = latest.game
    return {
        "game": str(game.id),
        "score": game.score if game.study.feedback or game.over else None,
        "over": game.over,
        "round": _question(latest) if latest.is_open else None,
        "result": None if latest.is_open else result(latest),
        "history": _history(game),
        "summary": _summary(game) if game.over else None,
    }
