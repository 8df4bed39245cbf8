"""The things that a player can ask for. HTTP and the WebSocket both come through `perform`."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from uuid import UUID

from game import leaderboard, participants, players, privacy, replies, services
from game.errors import NotFoundError, RefusedError
from game.models import Study
from game.rules import Author
from game.stock import find_study

LARGEST_MESSAGE = 4096  # bytes

Message = Mapping[str, Any]


@dataclass(frozen=True)
class Visitor:
    token: str | None
    is_researcher: bool = False

    @property
    def key(self) -> str:
        return players.key_for(self.token)

    def study(self, message: Message) -> Study:
        return find_study(message["study"], drafts=self.is_researcher)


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


def _start(visitor: Visitor, message: Message) -> replies.Reply:
    study = visitor.study(message)
    if message.get("consent") is not True:
        raise RefusedError('Playing needs consent to record your guesses: {"consent": true}.')
    entry = participants.Entry(participants.recruit_in(message), message.get("expertise"))
    return replies.state(services.start_game(key=visitor.key, study=study, entry=entry))


def _read(visitor: Visitor, message: Message) -> replies.Reply:
    return replies.state(services.read_game(key=visitor.key, game_id=_id(message, "game")))


def _next(visitor: Visitor, message: Message) -> replies.Reply:
    return replies.state(services.next_round(key=visitor.key, game_id=_id(message, "game")))


def _guess(visitor: Visitor, message: Message) -> replies.Reply:
    key, round_id = visitor.key, _id(message, "round")
    if message.get("guess") not in list(Author):
        raise RefusedError('A guess is "real" or "generated".')
    guess, confidence = Author(message["guess"]), message.get("confidence")
    return replies.result(
        services.submit_guess(key=key, round_id=round_id, guess=guess, confidence=confidence)
    )


def _rename(visitor: Visitor, message: Message) -> replies.Reply:
    return {"name": players.rename(key=visitor.key, name=message.get("name")).name}


def _leaderboard(visitor: Visitor, message: Message) -> leaderboard.Entries:
    return leaderboard.top(visitor.study(message))


def _data(visitor: Visitor, message: Message) -> replies.Reply:
    return privacy.own_data(key=visitor.key, study=visitor.study(message))


def _withdraw(visitor: Visitor, message: Message) -> replies.Reply:
    return {"deleted_rounds": privacy.withdraw(key=visitor.key, study=visitor.study(message))}


_ACTIONS: dict[str, Callable[[Visitor, Message], object]] = {
    "start": _start,
    "read": _read,
    "next": _next,
    "guess": _guess,
    "rename": _rename,
    "leaderboard": _leaderboard,
    "data": _data,
    "withdraw": _withdraw,
}


def perform(visitor: Visitor, text: str | bytes, **fixed: str) -> tuple[HTTPStatus, object]:
    """Carry out a JSON message. `fixed` comes from the address, and overrides the message."""
    try:
        message = {**parse(text), **fixed}
        action = _ACTIONS.get(str(message.get("action")))
        if action is None:
            raise RefusedError(f"Choose an action from: {', '.join(_ACTIONS)}.")
        return HTTPStatus.OK, action(visitor, message)
    except RefusedError as refusal:
        return refusal.status, {"error": str(refusal)}
