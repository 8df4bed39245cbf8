"""The things that a player can ask for. HTTP and the WebSocket both come through here."""

import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from http import HTTPStatus
from typing import Any

import orjson
from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from game import leaderboard, limits, outages, participants, players, privacy, replies, services
from game.errors import NotFoundError, RefusedError
from game.metrics import REPLIES
from game.models import Player, Study
from game.rules import Author
from game.services import Move
from game.stock import find_study

LARGEST_MESSAGE = 4096  # bytes
_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_AUTHORS = {author.value: author for author in Author}
_UNAVAILABLE = (
    "The game cannot save answers just now. That will not count against you. Try again in a moment."
)

Message = Mapping[str, Any]

logger = logging.getLogger(__name__)
_answered = REPLIES.labels(HTTPStatus.OK.value)
_warnings = limits.Limit(5, 6)


@dataclass
class Visitor:
    token: str | None
    address: str | None = None  # None if it has no limits
    is_researcher: bool = False

    @cached_property
    def key(self) -> str:
        return players.key_for(self.token)

    def study(self, message: Message) -> Study:
        return find_study(message["study"], drafts=self.is_researcher)

    def spend(self, own: limits.Limit, shared: limits.Limit) -> None:
        """Its own first, so that one busy script does not use up its neighbours' share."""
        if self.address:
            own.spend(self.token or self.address)
            shared.spend(self.address)

    def admit_change(self) -> None:
        self.spend(limits.OWN_CHANGES, limits.GAMES)
        if self.address and not Player.objects.filter(key=self.key).exists():
            limits.NEW_PLAYERS.spend(self.address)


def _parse(text: str | bytes) -> dict[str, Any]:
    try:
        message = orjson.loads(text or "{}")
    except ValueError:
        message = None
    if not isinstance(message, dict):
        raise RefusedError("Send a JSON object.")
    return message


def _move(visitor: Visitor, action: str, message: Message) -> Move:
    key, what = visitor.key, "round" if action == "guess" else "game"
    if not _ID.fullmatch(target := str(message.get(what)).lower()):
        raise NotFoundError(what)
    if action != "guess":
        return Move(action, key, target, timezone.now())
    if not (guess := _AUTHORS.get(str(message.get("guess")))):
        raise RefusedError('A guess is "real" or "generated".')
    level = message.get("confidence")
    return Move(action, key, target, timezone.now(), guess, level if type(level) is int else None)


def _start(visitor: Visitor, message: Message) -> replies.Reply:
    study = visitor.study(message)
    if message.get("consent") is not True:
        raise RefusedError('Playing needs consent to record your guesses: {"consent": true}.')
    entry = participants.Entry(participants.recruit_in(message), message.get("expertise"))
    visitor.admit_change()
    return services.start_game(key=visitor.key, study=study, entry=entry)


def _rename(visitor: Visitor, message: Message) -> replies.Reply:
    visitor.admit_change()
    return {"name": players.rename(key=visitor.key, name=message.get("name")).name}


def _leaderboard(visitor: Visitor, message: Message) -> leaderboard.Entries:
    return leaderboard.top(visitor.study(message))


def _data(visitor: Visitor, message: Message) -> replies.Reply:
    visitor.spend(limits.OWN_CHANGES, limits.GAMES)
    return privacy.own_data(key=visitor.key, study=visitor.study(message))


def _withdraw(visitor: Visitor, message: Message) -> replies.Reply:
    return {"deleted_rounds": privacy.withdraw(key=visitor.key, study=visitor.study(message))}


_MOVES = ("read", "next", "guess")
_OTHERS: dict[str, Callable[[Visitor, Message], object]] = {
    "start": _start,
    "rename": _rename,
    "leaderboard": _leaderboard,
    "data": _data,
    "withdraw": _withdraw,
}


def prepare(visitor: Visitor, text: str | bytes, **fixed: str) -> Move | Callable[[], object]:
    """What a JSON message asks for. `fixed` comes from the address, and overrides the message."""
    visitor.spend(limits.OWN_MESSAGES, limits.MESSAGES)
    action = str((message := _parse(text) | fixed).get("action"))
    if action in _MOVES:
        return _move(visitor, action, message)
    is_plain_start = (
        action == "start" and message.get("consent") is True and not message.get("PROLIFIC_PID")
    )
    if is_plain_start and (visitor.key, action, message["study"]) in services.held:
        visitor.spend(limits.OWN_CHANGES, limits.GAMES)
        return Move(
            action,
            visitor.key,
            message["study"],
            timezone.now(),
            otherwise=partial(_start, visitor, message),
        )
    if action not in _OTHERS:
        raise RefusedError(f"Choose an action from: {', '.join([*_OTHERS, *_MOVES])}.")
    return partial(_OTHERS[action], visitor, message)


def conclude(answer: object) -> tuple[int, object]:
    """The status and the reply, for a result or for the error that came instead."""
    if not isinstance(answer, Exception):
        _answered.inc()
        return 200, answer
    if isinstance(answer, OperationalError | InterfaceError):
        outages.note_failure()
    if not isinstance(answer, RefusedError):
        if _warnings.allows("database"):
            logger.warning("The database failed: %s", answer)
        answer = RefusedError(_UNAVAILABLE, HTTPStatus.SERVICE_UNAVAILABLE)
    REPLIES.labels(answer.status.value).inc()
    return answer.status.value, {"error": str(answer)}


def perform(visitor: Visitor, text: str | bytes, **fixed: str) -> tuple[int, object]:
    try:
        work = prepare(visitor, text, **fixed)
        return conclude(services.play_one(work) if isinstance(work, Move) else work())
    except (RefusedError, DatabaseError) as error:
        return conclude(error)
