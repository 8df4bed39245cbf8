"""Uploading a study's texts, and browsing them."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from barsorbots import jobs, lifecycle
from barsorbots.dashboard.access import overview_of
from barsorbots.errors import StudyError
from game import progress
from game.models import Job, Snippet, Study

_PAGE = 25


def upload(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        file = request.FILES.get("file")
        if file and (file.size or 0) <= settings.LARGEST_UPLOAD_MB * 2**20:
            job = jobs.request(study, Job.Kind.PREVIEW, subject=file.name, file=file.read())
            return redirect("dashboard:preview", study.slug, job.pk)
        messages.error(
            request,
            f"Choose a file of up to {settings.LARGEST_UPLOAD_MB} MB. "
            "The import_study command takes larger ones.",
        )
    return render(
        request, "dashboard/upload.html", {"study": study, "largest": settings.LARGEST_UPLOAD_MB}
    )


def preview(request: HttpRequest, study: Study, job_id: int) -> HttpResponse:
    uploads = study.jobs.filter(kind__in=[Job.Kind.PREVIEW, Job.Kind.IMPORT]).defer("file")
    job = get_object_or_404(uploads, pk=job_id)
    if request.method == "POST":
        jobs.accept_preview(study, job_id)
        return redirect(request.path)
    if job.kind == Job.Kind.IMPORT and job.state == Job.State.DONE and "poll" not in request.GET:
        messages.success(
            request,
            "Added {snippets:,} snippets and {guesses:,} guesses.".format(**job.result or {}),
        )
        return overview_of(study)
    return render(request, "dashboard/preview.html", {"study": study, "job": job})


def snippets(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        retired = "retire" in request.POST
        if not (
            number := request.POST.get("retire" if retired else "restore", "")[:18]
        ).isdecimal():
            raise StudyError("Choose a snippet.")
        lifecycle.set_retired(study, [int(number)], retired=retired)
        messages.success(
            request, f"Snippet {number} is {'retired' if retired else 'back in play'}."
        )
        return redirect(request.get_full_path())
    found, show = progress.by_fooling(study), request.GET.get("show", "generated")
    if show == "retired":
        found = found.filter(use=Snippet.Use.RETIRED)
    elif show == "real":
        found = found.filter(generator=None)
    else:
        found = found.filter(generator__isnull=False)
    if search := request.GET.get("search", "").replace("\0", "").strip()[:200]:
        by_number = search.isdecimal() and len(search) < 18
        found = (
            progress.by_fooling(study).filter(number=int(search))
            if by_number
            else found.filter(text__icontains=search)
        )
    page = Paginator(found, _PAGE).get_page(request.GET.get("page"))
    return render(
        request,
        "dashboard/snippets.html",
        {"study": study, "page": page, "show": show, "search": search},
    )
