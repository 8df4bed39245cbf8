"""The one door to the dashboard."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache

from barsorbots.errors import StudyError
from game.models import Study
from game.views import RESEARCHER

View = Callable[..., HttpResponseBase]


def overview_of(study: Study) -> HttpResponse:
    return redirect("dashboard:overview", study.slug)


def for_researchers(view: View) -> View:
    """It also finds the study in the address, and shows a refusal as a message."""

    @never_cache
    def guarded(request: HttpRequest, slug: str | None = None, **more: Any) -> HttpResponseBase:
        if not request.user.has_perm(RESEARCHER):
            return redirect_to_login(request.get_full_path())
        if slug is None:
            return view(request, **more)
        study = get_object_or_404(Study, slug=slug)
        try:
            return view(request, study, **more)
        except StudyError as error:
            messages.error(request, str(error))
            return overview_of(study)

    return guarded
