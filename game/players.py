"""Who is playing. A player is a random cookie; nothing is stored until they act."""

import hashlib
import re
import secrets
from collections.abc import Mapping
from http import HTTPStatus

from game.errors import RefusedError
from game.models import Player
from game.names import clean_name, stage_name

COOKIE = "barsorbots_player"
COOKIE_SECONDS = 400 * 24 * 60 * 60  # the longest that browsers allow


def token_in(cookies: Mapping[str, str]) -> str | None:
    token = cookies.get(COOKIE, "")
    return token if re.fullmatch(r"[0-9a-f]{64}", token) else None


def new_token() -> str:
    return secrets.token_hex(32)


def key_for(token: str | None) -> str:
    """What the database knows a cookie by. A leaked database cannot be used to play as anyone."""
    if token is None:
        raise RefusedError("Allow cookies and reload the page to play.", HTTPStatus.FORBIDDEN)
    return hashlib.sha256(token.encode()).hexdigest()


def name_of(key: str) -> str:
    return Player.objects.filter(key=key).values_list("name", flat=True).first() or stage_name(key)


def enrol_and_lock(key: str) -> Player:
    Player.objects.bulk_create([Player(key=key, name=stage_name(key))], ignore_conflicts=True)
    return Player.objects.select_for_update(no_key=True).get(key=key)


def rename(*, key: str, name: object) -> Player:
    return Player.objects.update_or_create(key=key, defaults={"name": clean_name(name)})[0]
