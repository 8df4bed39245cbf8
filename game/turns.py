"""The rules, applied to one game in memory. Nothing here is saved."""

from datetime import datetime
from http import HTTPStatus
from random import SystemRandom

from django.utils import timezone

from game import outages, participants
from game.errors import RefusedError
from game.ids import new_id
from game.models import Study
from game.rules import CONFIDENCE, SCORED, Author, Outcome, Phase, judge, milliseconds
from game.state import GameState, RoundState
from game.tables import Table

_rng = SystemRandom()


def _progress(table: Table, game: GameState, now: datetime, *, over: bool) -> None:
    """A score counts as it grows, so that a game left unfinished is on the leaderboard too."""
    game.ended_at, game.has_changed = now if over else None, True
    shown = table.study.leaderboard and (over or table.study.feedback)  # a rising score is feedback
    if shown and (game.score or over) and (game.best is None or game.score > game.best):
        game.best, game.best_at, game.has_new_best = game.score, now, True


def ends_game(table: Table, game: GameState, closed: RoundState) -> bool:
    return closed.outcome != Outcome.VOID and table.rules.ends_game(
        game.place(closed.number), closed.correct
    )


def settle(
    table: Table,
    game: GameState,
    round_: RoundState,
    now: datetime,
    guess: Author | None = None,
    confidence: object = None,
) -> None:
    """Close an open round if it has a guess or has run out. A closed round stays as it is."""
    if not round_.is_open:
        return
    verdict = judge(
        truth=table.truth(round_),
        guess=guess and round_.facing(guess),
        deadline=round_.deadline,
        now=now,
    )
    if verdict.outcome == Outcome.OPEN:
        return
    if verdict.guess:
        if table.study.confidence:
            round_.confidence = participants.rating(confidence, CONFIDENCE, "confidence")
        round_.guess, round_.response_ms = verdict.guess, milliseconds(now - round_.dealt_at)
    is_void = not verdict.guess and outages.interrupted(round_.dealt_at, round_.deadline)
    round_.outcome, round_.correct = Outcome.VOID if is_void else verdict.outcome, verdict.correct
    round_.score = game.score + (bool(verdict.correct) and round_.phase in SCORED)
    game.count(round_)
    game.unsaved.append(round_)
    _progress(table, game, now, over=ends_game(table, game, round_))


def _deal(table: Table, game: GameState) -> bool:
    number, now, layout = len(game.rounds) + 1, timezone.now(), table.study.layout
    phase = table.rules.phase(game.place(number), game.id)
    dealt = RoundState(str(new_id()), game.id, number, phase, now, table.rules.deadline(now))
    if phase == Phase.ATTENTION:
        dealt.asked = _rng.choice(list(Author))
    else:
        paired = layout == Study.Layout.PAIRED or (
            layout == Study.Layout.MIXED and _rng.random() < 0.5
        )
        if not (snippets := table.dealer.deal(table.decks, game.seen, paired=paired)):
            return False
        game.seen.update(snippets)
        dealt.snippet_id = snippets[-1]
        if paired:
            dealt.real_snippet_id, dealt.real_first = snippets[0], _rng.random() < 0.5
    game.rounds.append(dealt)
    game.unsaved.append(dealt)
    game.has_changed = True
    return True


def advance(table: Table, game: GameState) -> None:
    """Deal, unless a round is open or the game is over."""
    if game.over or (game.rounds and game.rounds[-1].is_open) or _deal(table, game):
        return
    if not game.rounds:
        raise RefusedError(
            "You have seen all that this study can deal. Well played!", HTTPStatus.CONFLICT
        )
    _progress(table, game, timezone.now(), over=True)  # nothing is left to deal fairly
