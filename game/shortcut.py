"""Ordinary moves over HTTP join the sockets' batches, since Django costs far more than a move.

Anything else, and any request that is in doubt, goes to Django to be judged there.
"""

from django.conf import settings
from django.http import parse_cookie
from django.urls import Resolver404, resolve
from orjson import dumps

from game import actions, players
from game.sockets import Event, Receive, Send, address_of, answer, headers_of, is_from_our_page

_HEADERS = [
    (b"content-type", b"application/json"),
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
]


async def serve_move(scope: Event, receive: Receive, send: Send) -> bool:
    """Whether it was one."""
    if not scope["path"].startswith(("/api/games/", "/api/rounds/")):
        return False
    try:
        fixed = dict(resolve(scope["path"]).kwargs)
    except Resolver404:
        return False
    headers = headers_of(scope)
    cookies = parse_cookie(headers.get("cookie", ""))
    has_token = headers.get("x-csrftoken") == (cookies.get(settings.CSRF_COOKIE_NAME) or 0)
    is_ours = is_from_our_page({"origin": f"//{headers.get('host')}"} | headers)
    is_secure = scope["scheme"] == "https" or not settings.PUBLIC_URL
    if not (fixed.pop("method") == scope["method"] and has_token and is_ours and is_secure):
        return False
    body, event = b"", Event(more_body=True)
    while event.get("more_body"):
        body += (event := await receive()).get("body", b"")
    if event["type"] == "http.disconnect":
        return True
    visitor = actions.Visitor(players.token_in(cookies), address_of(scope))
    status, reply = await answer(visitor, body, **fixed)
    size = (b"content-length", b"%d" % len(content := dumps(reply)))
    await send({"type": "http.response.start", "status": status, "headers": [*_HEADERS, size]})
    await send({"type": "http.response.body", "body": content})
    return True
