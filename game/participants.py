"""Letting a player into a study: recruits from Prolific, and the question asked at the door."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from uuid import uuid4

from django.utils.crypto import salted_hmac

from game.errors import RefusedError
from game.models import Game, Participant, Player, Study
from game.rules import EXPERTISE

LINK_FIELDS = {
    "PROLIFIC_PID": "prolific_pid",
    "STUDY_ID": "prolific_study",
    "SESSION_ID": "prolific_session",
}
_FROM_PROLIFIC = "Please open this study with its link on Prolific."


@dataclass(frozen=True)
class Entry:
    recruit: Mapping[str, str]  # by the participant's fields; empty for someone who just walked in
    expertise: object = None


def rating(answer: object, scale: Mapping[int, str], name: str) -> int:
    if type(answer) is not int or answer not in scale:
        raise RefusedError(f"This study needs your {name}, from {min(scale)} to {max(scale)}.")
    return answer


def recruit_in(message: Mapping[str, Any]) -> dict[str, str]:
    if not message.get("PROLIFIC_PID"):
        return {}
    ids = {field: message.get(name) or "" for name, field in LINK_FIELDS.items()}
    if not all(
        isinstance(x, str) and re.fullmatch(r"[\w-]{0,64}", x, re.ASCII) for x in ids.values()
    ):
        raise RefusedError(f"The ids in your link are not Prolific's. {_FROM_PROLIFIC}")
    return ids | {"prolific_pid": ids["prolific_pid"].lower()}


def recruit_hash(study: Study, pid: str) -> str:
    return pid and salted_hmac(f"recruit/{study.pk}", pid, algorithm="sha256").hexdigest()


def returning(study: Study, key: str, link: Mapping[str, str]) -> Participant | None:
    """This browser's participant, unless the link is someone else's."""
    own = study.participants.filter(player__key=key).first()
    pid = link.get("PROLIFIC_PID", "").lower()
    return own if own and pid in ("", own.prolific_pid) else None


def game_to_resume(participant: Participant) -> Game | None:
    """A recruit returns to a finished game too, for the completion code."""
    games = participant.games
    return (games if participant.prolific_pid else games.filter(ended_at=None)).first()


def _expertise(study: Study, entry: Entry) -> int | None:
    return rating(entry.expertise, EXPERTISE, "expertise") if study.expertise_question else None


def _admit_recruit(
    study: Study, player: Player, entry: Entry, own: Participant | None
) -> Participant:
    pid = entry.recruit["prolific_pid"]
    if study.withdrawals.filter(recruit_hash=recruit_hash(study, pid)).exists():
        raise RefusedError(
            "You withdrew from this study, and cannot take it again.", HTTPStatus.CONFLICT
        )
    recruit, _ = Participant.objects.select_for_update(no_key=True).get_or_create(
        study=study,
        prolific_pid=pid,
        defaults={
            **entry.recruit,
            "pseudonym": str(uuid4()),
            "expertise": lambda: _expertise(study, entry),
        },
    )
    # Other researchers know a person's id. Only their own link has the session's too.
    if recruit.prolific_session != entry.recruit["prolific_session"]:
        raise RefusedError(
            "You have taken part already. To go on, use your first link.", HTTPStatus.CONFLICT
        )
    if own:  # a shared computer: the earlier person can come back by their own link
        Participant.objects.filter(pk=own.pk).update(player=None)
    recruit.player = player
    recruit.save(update_fields=["player"])
    return recruit


def admit(study: Study, player: Player, entry: Entry) -> tuple[Participant, bool]:
    """Also whether they have just walked in. The player must be locked."""
    own = study.participants.filter(player=player).first()
    if own and entry.recruit.get("prolific_pid") in (None, own.prolific_pid):
        return own, False
    if entry.recruit:
        return _admit_recruit(study, player, entry, own), False
    if study.completion_code and not study.is_draft:
        raise RefusedError(_FROM_PROLIFIC, HTTPStatus.FORBIDDEN)
    expertise = _expertise(study, entry)
    return study.participants.create(
        player=player, pseudonym=str(player.id), expertise=expertise
    ), True
