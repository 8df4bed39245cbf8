"""What players are sent. Nothing about an open round depends on who wrote it."""

from collections import Counter
from typing import Any

from django.utils import timezone

from game import leaderboard
from game.models import Study
from game.rules import SCORED, Author, Outcome, Phase, milliseconds
from game.state import GameState, RoundState
from game.tables import Table
from game.turns import ends_game

Reply = dict[str, Any]

_UNTOLD: Reply = {"correct": None, "truth": None, "generator": None, "credit": None, "rhymes": ()}


def _instruction(answer: str) -> list[str]:
    return ["this round only checks that you are reading,", f"so please choose {answer}"]


def texts(table: Table, round_: RoundState) -> Reply:
    """`lines`, and in a pair `second_lines` too."""
    if round_.snippet_id is None:
        is_real = round_.asked == Author.REAL
        if table.study.layout != Study.Layout.PAIRED:
            return {"lines": _instruction("bars: real" if is_real else "bots: generated")}
        return dict.fromkeys(
            ["lines", "second_lines"], _instruction("text a" if is_real else "text b")
        )
    lines = table.cards[round_.snippet_id].lines
    if round_.real_snippet_id is None:
        return {"lines": lines}
    real = table.cards[round_.real_snippet_id].lines
    first, second = (real, lines) if round_.real_first else (lines, real)
    return {"lines": first, "second_lines": second}


def _question(table: Table, game: GameState, round_: RoundState) -> Reply:
    return {
        "id": round_.id,
        "number": game.place(round_.number),
        **texts(table, round_),
        "remaining_ms": milliseconds(round_.deadline - timezone.now()),
        "sudden_death": round_.phase == Phase.SUDDEN_DEATH,
    }


def reveal(table: Table, round_: RoundState) -> Reply:
    """Who wrote a closed round. All null where the study gives no feedback, or it was void."""
    if (
        not (table.study.feedback or round_.phase == Phase.PRACTICE)
        or round_.outcome == Outcome.VOID
    ):
        return _UNTOLD
    found = _UNTOLD | {"correct": bool(round_.correct), "truth": round_.facing(table.truth(round_))}
    if round_.snippet_id is not None:
        card = table.cards[round_.snippet_id]
        found["generator"], found["credit"] = card.generator, card.credit
        if round_.real_snippet_id is None:
            found["rhymes"] = card.rhymes
        else:
            found["real_credit"] = table.cards[round_.real_snippet_id].credit
    return found


def result(table: Table, game: GameState, round_: RoundState) -> Reply:
    """A closed round. It is the same however often, and however late, it is read."""
    over = ends_game(table, game, round_)
    return {
        **reveal(table, round_),
        "score": round_.score if table.study.feedback or over else None,
        "over": over,
        "outcome": round_.outcome,
        "number": game.place(round_.number),
        "phase": round_.phase,
        **texts(table, round_),
    }


def _summary(table: Table, game: GameState) -> Reply:
    study = table.study
    misses = (
        r.snippet_id
        for r in game.rounds
        if r.correct is False and r.phase in SCORED and study.feedback
    )
    fooled_by = Counter(
        filter(None, (table.cards[pk].generator for pk in misses if pk))
    ).most_common()
    return {
        **leaderboard.standing(study, game),
        "fooled_by": [{"generator": name, "times": times} for name, times in fooled_by],
        "debrief": study.debrief,
        "completion_code": study.completion_code,
        "can_replay": not (game.is_recruit or study.completion_code),
    }


def state(table: Table, game: GameState) -> Reply:
    latest, feedback = game.rounds[-1], table.study.feedback
    return {
        "game": game.id,
        "score": game.score if feedback or game.over else None,
        "over": game.over,
        "round": _question(table, game, latest) if latest.is_open else None,
        "result": None if latest.is_open else result(table, game, latest),
        "history": game.history.copy() if feedback else [],
        "summary": _summary(table, game) if game.over else None,
    }
