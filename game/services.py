"""Every change to a game. Many share one transaction, which commits before any player hears of it.

A game stays in memory between its moves. Saving it succeeds only if nobody else has changed it
meanwhile; otherwise it is read again, and the move is made again.
"""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from datetime import datetime
from http import HTTPStatus
from random import getrandbits
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from game import participants, players, replies, turns
from game.errors import NotFoundError, RefusedError
from game.ids import new_id
from game.loading import games_of_rounds, load_games
from game.models import Game, Study
from game.rules import Author
from game.sql import save_games
from game.state import GameState, RoundState
from game.tables import Table, recent_table, table_for

_MOST_HELD = 30_000

# By player, and by the move that they will make next. Whoever uses a game takes it out first.
held: OrderedDict[tuple[str, str, str], GameState] = OrderedDict()


class Move(NamedTuple):
    action: str  # read, next, guess, or start for a player whose last game is held
    key: str
    target: str  # the round's id for a guess, the study's slug for a start, or else the game's id
    at: datetime  # when it arrived: waiting for the database is not the player's time
    guess: Author | None = None  # in a pair, about the first text
    confidence: int | None = None
    otherwise: Callable[[], replies.Reply] | None = None  # a start from the database


Answer = replies.Reply | RefusedError


def _hold(table: Table, game: GameState, *, has_just_ended: bool) -> None:
    """A finished game is held only from its end, which is how it is known to be the latest."""
    if (latest := game.rounds[-1]).is_open:
        held[game.key, "guess", latest.id] = game
    elif has_just_ended or not game.over:
        held[game.key, "next", game.id] = game
    elif not game.is_recruit:
        held[game.key, "start", table.study.slug] = game
    if len(held) > _MOST_HELD:
        held.popitem(last=False)


def _find_games(moves: Sequence[Move]) -> list[tuple[GameState | None, bool]]:
    """Each move's game, and whether it has just been read."""
    found = [held.pop((move.key, move.action, move.target), None) for move in moves]
    missed = [move for move, game in zip(moves, found, strict=True) if not (game or move.otherwise)]
    ids = games_of_rounds({move.target for move in missed if move.action == "guess"})
    ids |= {move.target: move.target for move in missed if move.action != "guess"}
    loaded = load_games(set(ids.values()))
    return [
        (game, False) if game else (loaded.get(ids.get(move.target, "")), True)
        for move, game in zip(moves, found, strict=True)
    ]


def _make(move: Move, table: Table, game: GameState) -> RoundState | None:
    """Returns the round that was guessed at, if any."""
    if move.action == "guess":
        round_ = next(each for each in reversed(game.rounds) if each.id == move.target)
        turns.settle(table, game, round_, move.at, move.guess, move.confidence)
        return round_
    if game.rounds:
        turns.settle(table, game, game.rounds[-1], move.at)
    if move.action != "read":
        turns.advance(table, game)
    return None


def _play_once(moves: dict[int, Move], answers: dict[int, Answer]) -> None:
    """One move for each game. Any other, or one on a game that was out of date, gets no answer."""
    made: dict[str, tuple[int, Table, GameState, RoundState | None, bool]] = {}
    found = _find_games(list(moves.values()))
    for (index, move), (game, is_fresh) in zip(moves.items(), found, strict=True):
        try:
            if move.otherwise and is_fresh:
                answers[index] = move.otherwise()
            elif not game or game.key != move.key:
                raise NotFoundError("round" if move.action == "guess" else "game")
            elif game.id not in made:
                game = game.successor(str(new_id())) if move.action == "start" else game
                guessed = _make(move, table := recent_table(game.study_id), game)
                # Only a save can show that a held game is current, unless it is over.
                if game.has_changed or is_fresh or game.over:
                    made[game.id] = index, table, game, guessed, is_fresh
        except RefusedError as refusal:
            answers[index] = refusal
    changed = {pk: game for pk, (_, _, game, *_) in made.items() if game.has_changed}
    for outdated in changed.keys() - save_games(list(changed.values())):
        del made[outdated]
    for index, table, game, guessed, is_fresh in made.values():
        answers[index] = (
            replies.result(table, game, guessed) if guessed else replies.state(table, game)
        )
        if game.id in changed or not (game.over and is_fresh):
            _hold(table, game, has_just_ended=game.id in changed)


def play(moves: Sequence[Move]) -> list[Answer]:
    """Only the first guess at a round counts, and every move is safe to repeat."""
    answers: dict[int, Answer] = {}
    while left := {index: move for index, move in enumerate(moves) if index not in answers}:
        _play_once(left, answers)
    return [answers[index] for index in range(len(moves))]


def play_one(move: Move) -> replies.Reply:
    if isinstance(answer := play([move])[0], RefusedError):
        raise answer
    return answer


def start_game(*, key: str, study: Study, entry: participants.Entry) -> replies.Reply:
    """The player's unfinished game with a round open, or else a new one. A recruit has only one."""
    if not table_for(study).decks.can_deal:
        raise RefusedError("This study has no texts to play yet.", HTTPStatus.CONFLICT)

    def go_on(game: Game) -> replies.Reply:
        return play_one(Move("next", key, str(game.id), timezone.now()))

    with transaction.atomic():
        # There may be no game yet, so simultaneous starts take turns on the player.
        participant, is_new = participants.admit(study, players.enrol_and_lock(key), entry)
        if not is_new:
            participant.games.update(version=getrandbits(62))  # so none that is held is current
            if game := participants.game_to_resume(participant):
                if not (resumed := go_on(game))["over"] or participant.prolific_pid:
                    return resumed
                held.pop((key, "next", str(game.id)), None)  # it will not be the latest
        if study.status == Study.Status.CLOSED:
            raise RefusedError("This study has closed.", HTTPStatus.CONFLICT)
        game = Game.objects.create(study=study, participant=participant)
        if is_new:  # there is nothing to read
            fresh = GameState(
                str(game.id), key, study.pk, participant.pk, False, game.version, None, None, None
            )
            held[key, "next", fresh.id] = fresh
        return go_on(game)
