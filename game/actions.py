"""The things that a player can ask for. HTTP and the WebSocket both come through `perform`."""

import json
from collections.abc import Callable, Mapping
from http import HTTPStatus
from typing import Any
from uuid import UUID

from game import leaderboard, players, replies, services
from game.errors import NotFoundError, RefusedError
from game.rules import Author
from game.stock import find_study

LARGEST_MESSAGE = 4096  # bytes

Message = Mapping[str, Any]


def parse(text: str | bytes) -> Message:
    try:
        message = json.loads(text or "{}")
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise RefusedError("Send a JSON object.")
    return message


def _id(message: Message, what: str) -> UUID:
    try:
        return UUID(str(message.get(what)))
    except ValueError:
        raise NotFoundError(what) from None


def _start(token: str | None, message: Message) -> replies.Reply:
    study = find_study(message["study"])
    if message.get("consent") is not True:
        raise RefusedError('Playing needs consent to record your guesses: {"consent": true}.')
    return replies.state(services.start_game(key=players.key_for(token), study=study))


def _read(token: str | None, message: Message) -> replies.Reply:
    key, game_id = players.key_for(token), _id(message, "game")
    return replies.state(services.read_game(key=key, game_id=game_id))


def _next(token: str | None, message: Message) -> replies.Reply:
    key, game_id = players.key_for(token), _id(message, "game")
    return replies.state(services.next_round(key=key, game_id=game_id))


def _guess(token: str | None, message: Message) -> replies.Reply:
    key, round_id = players.key_for(token), _id(message, "round")
    if message.get("guess") not in list(Author):
        raise RefusedError('A guess is "real" or "generated".')
    guess = Author(message["guess"])
    return replies.result(services.submit_guess(key=key, round_id=round_id, guess=guess))


def _rename(token: str | None, message: Message) -> replies.Reply:
    return {"name": players.rename(key=players.key_for(token), name=message.get("name")).name}


def _leaderboard(token: str | None, message: Message) -> leaderboard.Entries:
    return leaderboard.top(find_study(message["study"]))


_ACTIONS: dict[str, Callable[[str | None, Message], object]] = {
    "start": _start,
    "read": _read,
    "next": _next,
    "guess": _guess,
    "rename": _rename,
    "leaderboard": _leaderboard,
}


def perform(token: str | None, text: str | bytes, **fixed: str) -> tuple[HTTPStatus, object]:
    """Carry out a JSON message. `fixed` comes from the address, and overrides the message."""
    try:
        message = {**parse(text), **fixed}
        action = _ACTIONS.get(str(message.get("action")))
        if action is None:
            raise RefusedError(f"Choose an action from: {', '.join(_ACTIONS)}.")
        return HTTPStatus.OK, action(token, message)
    except RefusedError as refusal:
        return refusal.status, {"error": str(refusal)}
