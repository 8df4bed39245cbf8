"""The page, the HTTP API and the health check."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from game import actions, leaderboard, players
from game.models import Game, Study
from game.names import LONGEST_NAME
from game.stock import decks_of

DEFAULT_STUDY = "starter"


@never_cache
@ensure_csrf_cookie
def play(request: HttpRequest, slug: str = DEFAULT_STUDY) -> HttpResponse:
    study = get_object_or_404(Study, slug=slug)
    token = players.token_in(request.COOKIES) or players.new_token()
    key = players.key_for(token)
    unfinished = Game.objects.filter(study=study, player__key=key, ended_at=None).first()
    settings = {
        "study": study.slug,
        "roundSeconds": study.round_seconds,
        "safeRounds": study.safe_rounds,
        "name": players.name_of(key),
        "game": unfinished and unfinished.id,
        "leaderboard": leaderboard.top(study),
    }
    context = {"study": study, "settings": settings, "longest_name": LONGEST_NAME}
    response = render(request, "game/play.html", context)
    response.set_cookie(
        players.COOKIE,
        token,
        max_age=players.COOKIE_SECONDS,
        httponly=True,
        samesite="Lax",
        secure=request.is_secure(),
    )
    return response


@never_cache
def api(request: HttpRequest, method: str, **fixed: str) -> HttpResponse:
    if request.method != method:
        refusal = {"error": f"Use {method}."}
        return JsonResponse(
            refusal, status=HTTPStatus.METHOD_NOT_ALLOWED, headers={"Allow": method}
        )
    if int(request.headers.get("Content-Length") or 0) > actions.LARGEST_MESSAGE:
        refusal = {"error": f"A request may have {actions.LARGEST_MESSAGE} bytes."}
        return JsonResponse(refusal, status=HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    status, reply = actions.perform(players.token_in(request.COOKIES), request.body, **fixed)
    return JsonResponse(reply, status=status, safe=False)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    refusal = {"error": f"Allow cookies and reload the page. ({reason})"}
    return JsonResponse(refusal, status=HTTPStatus.FORBIDDEN)


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """200 once a game can be played."""
    stocked = (
        decks.real and decks.generated and all(decks.generated)
        for decks in map(decks_of, Study.objects.all())
    )
    ready = any(stocked)
    return JsonResponse({"ready": ready}, status=200 if ready else HTTPStatus.SERVICE_UNAVAILABLE)
