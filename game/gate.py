"""What every request passes first: its address's limit, and a limit on its size.

Django would write a body of any size to disk before it looked at it.
"""

import re
from collections.abc import Awaitable, Callable
from http import HTTPStatus

import orjson
from django.conf import settings

from game import limits
from game.actions import LARGEST_MESSAGE
from game.errors import RefusedError
from game.metrics import REPLIES
from game.sockets import Event, Receive, Send, address_of

Application = Callable[[Event, Receive, Send], Awaitable[None]]

_UPLOAD, _SIGN_IN = (
    re.compile(r"/dashboard/studies/[^/]+/upload"),
    re.compile(r"/(dashboard|admin)/login/?"),
)


def _largest_body(path: str) -> int:
    if path.startswith("/api/"):
        return LARGEST_MESSAGE
    return settings.DATA_UPLOAD_MAX_MEMORY_SIZE + settings.LARGEST_UPLOAD_MB * 2**20 * bool(
        _UPLOAD.fullmatch(path)
    )


def _check(scope: Event) -> None:
    path, headers = scope["path"], dict(scope["headers"])
    if address := address_of(scope):
        limits.REQUESTS.spend(address)
        if scope.get("method") == "POST" and _SIGN_IN.fullmatch(path):
            limits.SIGN_INS.spend(address)
        if scope.get("method") == "POST" and _UPLOAD.fullmatch(path):
            limits.UPLOADS.spend(address)
    if int(headers.get(b"content-length", 0)) > _largest_body(path):
        raise _too_large(path)


def _too_large(path: str) -> RefusedError:
    return RefusedError(
        f"A request may have {_largest_body(path):,} bytes.", HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    )


async def _refuse(scope: Event, send: Send, refusal: RefusedError) -> None:
    REPLIES.labels(refusal.status.value).inc()
    if scope["type"] == "websocket":
        return await send({"type": "websocket.close"})
    headers = [(b"content-type", b"application/json"), (b"connection", b"close")]
    if isinstance(refusal, limits.TooFastError):
        headers.append((b"retry-after", b"%d" % refusal.seconds))
    await send({"type": "http.response.start", "status": refusal.status.value, "headers": headers})
    return await send({"type": "http.response.body", "body": orjson.dumps({"error": str(refusal)})})


async def guard(application: Application, scope: Event, receive: Receive, send: Send) -> None:
    room = _largest_body(scope["path"])

    async def counted() -> Event:
        """A body that is sent in chunks does not say its size beforehand."""
        nonlocal room
        if (room := room - len((event := await receive()).get("body", b""))) < 0:
            raise _too_large(scope["path"])
        return event

    try:
        _check(scope)
        await application(scope, counted if scope["type"] == "http" else receive, send)
    except RefusedError as refusal:
        await _refuse(scope, send, refusal)
