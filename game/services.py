"""Every change to a game. Each is one transaction, committed before the player hears of it.

All of them lock the game's row first, so simultaneous requests take turns and cannot deadlock.
"""

from datetime import datetime
from http import HTTPStatus
from random import SystemRandom
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from game import leaderboard, players
from game.dealing import deal
from game.errors import NotFoundError, RefusedError
from game.models import Game, Player, Round, Study
from game.rules import Author, Outcome, judge, milliseconds
from game.stock import decks_of

_rng = SystemRandom()


def _locked_games(key: str) -> QuerySet[Game]:
    games = Game.objects.select_for_update(of=["self"]).select_related("study")
    return games.filter(player__key=key)


def _own_game(key: str, game_id: UUID) -> Game:
    if game := _locked_games(key).filter(id=game_id).first():
        return game
    raise NotFoundError("game")


def _rounds(game: Game) -> QuerySet[Round]:
    return game.rounds.select_related("snippet__generator")


def _save_progress(game: Game, now: datetime, *, over: bool) -> None:
    game.ended_at = now if over else None
    game.save(update_fields=["score", "ended_at"])
    leaderboard.record(game, now)


def _settle(game: Game, round_: Round, guess: Author | None, now: datetime) -> None:
    """Close an open round if it has a guess or has run out. A closed round stays as it is."""
    verdict = judge(truth=round_.snippet.truth, guess=guess, deadline=round_.deadline, now=now)
    if not round_.is_open or verdict.outcome == Outcome.OPEN:
        return
    game.score += bool(verdict.correct)
    round_.outcome, round_.correct, round_.score = verdict.outcome, verdict.correct, game.score
    if verdict.guess:
        round_.guess, round_.response_ms = verdict.guess, milliseconds(now - round_.dealt_at)
    round_.save(update_fields=["outcome", "correct", "score", "guess", "response_ms"])
    over = game.study.rules.ends_game(round_.number, verdict.correct)
    if verdict.correct or over:
        _save_progress(game, now, over=over)


def _latest_round(game: Game) -> Round:
    """The game's last round, closed if its time has run out."""
    latest = _rounds(game).latest("number")
    _settle(game, latest, None, timezone.now())
    return latest


def _deal(game: Game, number: int) -> Round | None:
    earlier = Round.objects.filter(game__player_id=game.player_id, game__study_id=game.study_id)
    snippet = deal(decks_of(game.study), set(earlier.values_list("snippet_id", flat=True)), _rng)
    if snippet is None:
        return None
    now = timezone.now()
    deadline = game.study.rules.deadline(now)
    return game.rounds.create(number=number, snippet_id=snippet, dealt_at=now, deadline=deadline)


def _advance(game: Game) -> Round:
    latest = _latest_round(game)
    if latest.is_open or game.over:
        return latest
    if dealt := _deal(game, latest.number + 1):
        return dealt
    _save_progress(game, timezone.now(), over=True)  # nothing is left to deal fairly
    return latest


def start_game(*, key: str, study: Study) -> Round:
    """The open round of the player's unfinished game, or else of a new one."""
    with transaction.atomic():
        # There may be no game to lock yet, so simultaneous starts take turns on the player.
        player = Player.objects.select_for_update(no_key=True).get(id=players.enrol(key).id)
        unfinished = _locked_games(key).filter(study=study, ended_at=None).first()
        if unfinished and (resumed := _advance(unfinished)).is_open:
            return resumed
        game = Game.objects.create(study=study, player=player)
        if first := _deal(game, 1):
            return first
        game.delete()
    raise RefusedError(
        "You have seen all that this study can deal. Well played!", HTTPStatus.CONFLICT
    )


@transaction.atomic
def read_game(*, key: str, game_id: UUID) -> Round:
    """The game's latest round, open or closed."""
    return _latest_round(_own_game(key, game_id))


@transaction.atomic
def next_round(*, key: str, game_id: UUID) -> Round:
    """The open round, dealt now if there is none; the last round if the game is over."""
    return _advance(_own_game(key, game_id))


def submit_guess(*, key: str, round_id: UUID, guess: Author) -> Round:
    """The closed round. Only the first guess counts."""
    now = timezone.now()  # before any lock: waiting for the database is not the player's time
    with transaction.atomic():
        game = _locked_games(key).filter(rounds__id=round_id).first()
        if game is None:
            raise NotFoundError("round")
        round_ = _rounds(game).get(id=round_id)
        _settle(game, round_, guess, now)
        return round_
