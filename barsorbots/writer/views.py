"""The writer page, and the two requests that it makes."""

from http import HTTPStatus
from typing import Any

import orjson
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from barsorbots.writer import errands
from game.errors import RefusedError
from game.limits import Limit, TooFastError, network_of
from generation.errors import GenerationError
from generation.next_line.asking import check_size
from generation.workspace import STARTER

# For each address, this machine's included.
SUGGESTIONS, MARKS = Limit(20, 30), Limit(120, 300)


@never_cache
@ensure_csrf_cookie
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "writer/write.html", {"is_starter": settings.WRITER_CORPUS == STARTER})


def _question(request: HttpRequest, defaults: dict[str, Any]) -> dict[str, Any]:
    try:
        sent = orjson.loads(request.body)
        question = {name: sent.get(name, default) for name, default in defaults.items()}
    except (orjson.JSONDecodeError, AttributeError):
        raise RefusedError("Send a JSON object.") from None
    for name, value in question.items():
        if type(value) is not type(defaults[name]):
            raise RefusedError(f"{name} must be {'a whole number' if name == 'seed' else 'text'}.")
    try:
        check_size(question["text"], question.get("rhyme", ""))
    except GenerationError as error:
        raise RefusedError(str(error), HTTPStatus.REQUEST_ENTITY_TOO_LARGE) from None
    return question


async def _reply(request: HttpRequest, limit: Limit, **defaults: Any) -> HttpResponse:
    try:
        limit.spend(network_of(request.META.get("REMOTE_ADDR")) or "this machine")
        return JsonResponse(await errands.ask(_question(request, defaults)))
    except RefusedError as refusal:
        wait = {"Retry-After": str(refusal.seconds)} if isinstance(refusal, TooFastError) else {}
        return JsonResponse({"error": str(refusal)}, status=refusal.status, headers=wait)


@require_POST
async def suggestions(request: HttpRequest) -> HttpResponse:
    return await _reply(request, SUGGESTIONS, text="", rhyme="", seed=0)


@require_POST
async def marks(request: HttpRequest) -> HttpResponse:
    return await _reply(request, MARKS, text="")
