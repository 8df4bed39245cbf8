"""What a worker does: each job that a researcher or the scheduler has asked for, once."""

import logging
import tempfile
import threading
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from django.db import Error as DatabaseError
from django.db import close_old_connections, connection
from django.db.models import QuerySet
from django.utils import timezone

from analysis.guesses import guesses_from_rows
from analysis.study_files import StudyFile, read_study_file
from barsorbots.auditing import audit
from barsorbots.celery import app
from barsorbots.errors import FIXABLE
from barsorbots.fitting import fit_sample, sample_of
from barsorbots.importing import import_file, preview
from barsorbots.jobs import RUN_JOBS
from barsorbots.restocking import restock
from game.export import round_rows
from game.models import Generator, Job
from game.models.jobs import HEARTBEAT_SECONDS

logger = logging.getLogger(__name__)

Changes = dict[str, Any]  # to the job's row


def _upload(job: Job, folder: Path) -> StudyFile:
    (path := folder / f"upload{Path(job.subject).suffix[:10]}").write_bytes(job.file)
    return read_study_file(path, job.subject)


def _preview(job: Job, folder: Path) -> Changes:
    return {"result": preview(_upload(job, folder))}


def _import(job: Job, folder: Path) -> Changes:
    return {"result": import_file(job.study, _upload(job, folder)), "file": b""}


def _audit(job: Job, folder: Path) -> Changes:
    return {"result": audit(job.study), "subject": str(job.study.stock_version)}


def _fit(job: Job, folder: Path) -> Changes:
    sample = sample_of(guesses_from_rows(round_rows(job.study)), job.study)
    summary, packed = fit_sample(sample, job.study, folder), BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in folder.rglob("*.*"):
            if path.suffix != ".nc":  # the draws can take hundreds of megabytes
                archive.write(path, path.relative_to(folder))
    return {"result": summary, "file": packed.getvalue()}


def _restock(job: Job, folder: Path) -> Changes:
    restock(Generator.objects.get(jobs=job), int(job.subject))
    return {}


_WORK: dict[str, Callable[[Job, Path], Changes]] = {
    Job.Kind.PREVIEW: _preview,
    Job.Kind.IMPORT: _import,
    Job.Kind.AUDIT: _audit,
    Job.Kind.FIT: _fit,
    Job.Kind.RESTOCK: _restock,
}


@contextmanager
def _heartbeat(row: QuerySet[Job]) -> Iterator[None]:
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError):  # the job itself may hold SQLite's lock
                row.update(updated_at=timezone.now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _run(job: Job) -> None:
    row = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING)
    try:
        with _heartbeat(row), tempfile.TemporaryDirectory() as folder:
            changes = _WORK[job.kind](job, Path(folder)) | {"state": Job.State.DONE}
    except Exception as error:
        if not (is_fixable := isinstance(error, FIXABLE)):
            logger.exception("The %s failed.", job)
        cause = (
            str(error) if is_fixable else "It failed unexpectedly. The worker's log has the cause."
        )
        changes = {"state": Job.State.FAILED, "error": cause, "file": b""}
    if row.update(**changes, updated_at=timezone.now()) and changes["state"] == Job.State.DONE:
        job.study.jobs.filter(kind=job.kind, generator=job.generator_id, id__lt=job.pk).exclude(
            state__in=Job.UNFINISHED
        ).delete()


@app.task(name=RUN_JOBS)
def run_jobs(queue: str) -> None:
    close_old_connections()
    waiting = Job.objects.filter(state=Job.State.WAITING, queue=queue).order_by("id")
    while job := waiting.first():
        if waiting.filter(pk=job.pk).update(state=Job.State.RUNNING, updated_at=timezone.now()):
            _run(job)
