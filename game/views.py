"""The page, the HTTP API and the health check."""

from http import HTTPStatus

from django.db import Error as DatabaseError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from game import actions, leaderboard, limits, participants, players
from game.models import Study
from game.names import LONGEST_NAME
from game.rules import CONFIDENCE, EXPERTISE
from game.tables import table_for

DEFAULT_STUDY = "starter"
RESEARCHER = "game.change_study"  # the permission that opens the dashboard, and drafts


@never_cache
@ensure_csrf_cookie
def play(request: HttpRequest, slug: str = DEFAULT_STUDY) -> HttpResponse:
    study = get_object_or_404(Study, slug=slug)
    if study.is_draft and not request.user.has_perm(RESEARCHER):
        raise Http404
    token = players.token_in(request.COOKIES) or players.new_token()
    key = players.key_for(token)
    link = {name: request.GET[name] for name in participants.LINK_FIELDS if name in request.GET}
    participant = participants.returning(study, key, link)
    resumed = participant and participants.game_to_resume(participant)
    settings = {
        "study": study.slug,
        "roundSeconds": study.round_seconds,
        "practiceRounds": study.practice_rounds,
        "fixedRounds": study.rules.fixed_rounds,
        "suddenDeath": study.sudden_death,
        "feedback": study.feedback,
        "name": players.name_of(key),
        "game": resumed and resumed.id,
        "link": link,
        "socket": not study.is_draft,
        "leaderboard": leaderboard.top(study) if study.leaderboard else None,
    }
    context = {
        "study": study,
        "settings": settings,
        "longest_name": LONGEST_NAME,
        "expertise": EXPERTISE if study.expertise_question and not participant else None,
        "confidence": CONFIDENCE,
        "recruited": link or (participant and participant.prolific_pid),
        "links_to_writer": study.slug == DEFAULT_STUDY,
        "cut_anywhere": study.generators.filter(kind="lstm").exists(),
    }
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
    is_researcher = "study" in fixed and request.user.has_perm(RESEARCHER)
    visitor = actions.Visitor(
        players.token_in(request.COOKIES),
        limits.network_of(request.META.get("REMOTE_ADDR")),
        is_researcher,
    )
    status, reply = actions.perform(visitor, request.body, **fixed)
    return JsonResponse(reply, status=status, safe=False)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    refusal = {"error": f"Allow cookies and reload the page. ({reason})"}
    return JsonResponse(refusal, status=HTTPStatus.FORBIDDEN)


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """200 once a game can be played."""
    try:
        ready = any(
            table_for(study).decks.can_deal
            for study in Study.objects.exclude(status=Study.Status.DRAFT).order_by("id")
        )
    except DatabaseError:
        ready = False
    return JsonResponse({"ready": ready}, status=200 if ready else HTTPStatus.SERVICE_UNAVAILABLE)
