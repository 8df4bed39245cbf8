"""Creating, designing, launching and watching a study."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from barsorbots import jobs, lifecycle
from barsorbots.dashboard.access import overview_of
from barsorbots.dashboard.forms import DesignForm, NewStudyForm
from barsorbots.errors import StudyError
from game import progress
from game.models import Job, Study
from game.participants import LINK_FIELDS


def index(request: HttpRequest) -> HttpResponse:
    form = NewStudyForm(
        request.POST or None, instance=Study(status=Study.Status.DRAFT), label_suffix=""
    )
    if form.is_valid():
        return redirect("dashboard:upload", form.save().slug)
    return render(
        request, "dashboard/index.html", {"form": form, "studies": Study.objects.order_by("-id")}
    )


def _current_audit(study: Study) -> Job:
    """Every change to the texts or the design is audited."""
    last, version = jobs.latest(study, Job.Kind.AUDIT), str(study.stock_version)
    return (
        last
        if last and last.subject == version
        else jobs.request_once(study, Job.Kind.AUDIT, subject=version)
    )


def _restocking(study: Study) -> list[Job]:
    """For each generator, the job that is under way, and the last failure since it last worked."""
    found = (
        study.jobs.filter(kind=Job.Kind.RESTOCK)
        .exclude(state=Job.State.DONE)
        .select_related("generator")
    )
    return list({(job.generator_id, job.is_pending): job for job in found.order_by("id")}.values())


def _watched(request: HttpRequest, study: Study) -> dict[str, Any]:
    link = request.build_absolute_uri(study.path)
    return {
        "study": study,
        "link": link,
        "prolific_link": f"{link}?" + "&".join(f"{name}={{{{%{name}%}}}}" for name in LINK_FIELDS),
        "activity": progress.activity(study),
        "stock": progress.stock_levels(study),
        "audit": (audited := _current_audit(study)),
        "audited": (audited.result or {}).get("generators", {}).items(),
        "restocking": _restocking(study),
        "fitting": jobs.latest(study, Job.Kind.FIT),
        "fit": jobs.latest(study, Job.Kind.FIT, state=Job.State.DONE),
    }


def overview(request: HttpRequest, study: Study) -> HttpResponse:
    return render(request, "dashboard/overview.html", _watched(request, study))


def live(request: HttpRequest, study: Study) -> HttpResponse:
    return render(request, "dashboard/live.html", _watched(request, study))


def settings(request: HttpRequest, study: Study) -> HttpResponse:
    form = DesignForm(request.POST or None, study)
    if form.is_valid():
        try:
            lifecycle.configure(study, form.design())
        except StudyError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "Saved.")
            return overview_of(study)
    return render(request, "dashboard/settings.html", {"study": study, "form": form})


@require_POST
def status(request: HttpRequest, study: Study) -> HttpResponse:
    opens = request.POST.get("status") == Study.Status.LIVE
    if opens and study.is_draft:
        audited = _current_audit(study)
        if audited.is_pending or request.POST.get("audit") != str(audited.pk):
            raise StudyError("The study has changed. Read its new audit, and then launch it.")
    lifecycle.set_status(study, Study.Status.LIVE if opens else Study.Status.CLOSED)
    messages.success(
        request,
        "The study is live." if opens else "The study is closed. Games that have begun can finish.",
    )
    return overview_of(study)


@require_POST
def clone(request: HttpRequest, study: Study) -> HttpResponse:
    copy = lifecycle.clone(study, request.POST.get("slug", "").strip(), {})
    messages.success(request, f"This is a draft with the texts and settings of {study.slug}.")
    return redirect("dashboard:settings", copy.slug)


@require_POST
def delete(request: HttpRequest, study: Study) -> HttpResponse:
    lifecycle.delete_draft(study)
    messages.success(request, f"Deleted {study.slug}.")
    return redirect("dashboard:index")


@require_POST
def audit(request: HttpRequest, study: Study) -> HttpResponse:
    jobs.request_once(study, Job.Kind.AUDIT, subject=str(study.stock_version))
    return overview_of(study)


@require_POST
def fit(request: HttpRequest, study: Study) -> HttpResponse:
    jobs.request_once(study, Job.Kind.FIT)
    return redirect(f"{overview_of(study)['Location']}#results")
