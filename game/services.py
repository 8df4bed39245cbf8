"""Every change to a game. Many share one transaction, which commits before any player hears of it.

A game stays in memory between its moves. Saving it succeeds only if nobody else has changed it
meanwhile; otherwise it is read again, and the move is made again.
"""

from collections import OrderedDict
from collections.abc import Sequence
from datetime import datetime
from http import HTTPStatus
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from game import participants, players, replies, turns
from game.errors import NotFoundError, RefusedError
from game.loading import games_of_rounds, load_games
from game.models import Game, Player, Study
from game.rules import Author
from game.sql import save_games
from game.state import GameState, RoundState
from game.tables import Table, recent_table, table_for

_MOST_HELD = 30_000

# By player, and by the id that their next move will name. Whoever uses a game takes it out first.
held: OrderedDict[tuple[str, bool, str], GameState] = OrderedDict()


class Move(NamedTuple):
    action: str  # read, next or guess
    key: str
    target: str  # the round's id for a guess, and otherwise the game's
    at: datetime  # when it arrived: waiting for the database is not the player's time
    guess: Author | None = None  # in a pair, about the first text
    confidence: object = None


Answer = replies.Reply | RefusedError


def _hold(game: GameState) -> None:
    if not game.over:
        latest = game.rounds[-1]
        held[game.key, latest.is_open, latest.id if latest.is_open else game.id] = game
        if len(held) > _MOST_HELD:
            held.popitem(last=False)


def _find_games(moves: Sequence[Move]) -> list[tuple[GameState | None, bool]]:
    """Each move's game, and whether it has just been read."""
    found = [held.pop((move.key, move.action == "guess", move.target), None) for move in moves]
    missed = [move for move, game in zip(moves, found, strict=True) if not game]
    ids = games_of_rounds({move.target for move in missed if move.action == "guess"})
    wanted = {
        move: ids.get(move.target) if move.action == "guess" else move.target for move in missed
    }
    loaded = load_games({pk for pk in wanted.values() if pk})
    return [
        (game, False) if game else (loaded.get(wanted[move] or ""), True)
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
    if move.action == "next":
        turns.advance(table, game)
    return None


def _play_once(moves: dict[int, Move], answers: dict[int, Answer]) -> None:
    """One move for each game. Any other, or one on a game that was out of date, gets no answer."""
    made: dict[str, tuple[int, Table, GameState, RoundState | None]] = {}
    for (index, move), (game, is_fresh) in zip(
        moves.items(), _find_games(list(moves.values())), strict=True
    ):
        if not game or game.key != move.key:
            answers[index] = NotFoundError("round" if move.action == "guess" else "game")
        elif game.id not in made:
            try:
                guessed = _make(move, table := recent_table(game.study_id), game)
            except RefusedError as refusal:
                answers[index] = refusal
                continue
            if game.has_changed or is_fresh:  # only a save can show that a held game is current
                made[game.id] = index, table, game, guessed
    changed = [game for _, _, game, _ in made.values() if game.has_changed]
    for outdated in {game.id for game in changed} - save_games(changed):
        del made[outdated]
    for index, table, game, guessed in made.values():
        answers[index] = (
            replies.result(table, game, guessed) if guessed else replies.state(table, game)
        )
        _hold(game)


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
    table_for(study)

    def go_on(game: Game) -> replies.Reply:
        return play_one(Move("next", key, str(game.id), timezone.now()))

    with transaction.atomic():
        # There may be no game yet, so simultaneous starts take turns on the player.
        locked = Player.objects.select_for_update(no_key=True).filter(key=key)
        player = locked.first() or locked.get(id=players.enrol(key).id)
        participant = participants.admit(study, player, entry)
        resumed = (game := participants.game_to_resume(participant)) and go_on(game)
        if resumed and (participant.prolific_pid or not resumed["over"]):
            return resumed
        if study.status == Study.Status.CLOSED:
            raise RefusedError("This study has closed.", HTTPStatus.CONFLICT)
        return go_on(Game.objects.create(study=study, participant=participant))
