"""Asking a worker for slow work."""

import logging
from typing import Any

from django.utils import timezone

from game.models import Job, Study
from game.models.jobs import DASHBOARD_QUEUE

RUN_JOBS = "barsorbots.run_jobs"

logger = logging.getLogger(__name__)


def send_to_worker(task: str, arguments: list[Any], queue: str, expires: float) -> bool:
    from kombu.exceptions import OperationalError

    from barsorbots.celery import app  # slow to import

    try:
        # Without `argsrepr`, workers would log what a writer typed.
        app.send_task(task, arguments, queue=queue, retry=False, expires=expires, argsrepr="...")
    except (OperationalError, OSError) as error:
        logger.warning("Could not reach the workers: %s", error)
        return False
    return True


def wake_worker(queue: str = DASHBOARD_QUEUE) -> bool:
    """If this fails the job waits, and the scheduler tries again."""
    return send_to_worker(RUN_JOBS, [queue], queue, expires=60)


def latest(study: Study, kind: str, **which: Any) -> Job | None:
    return study.jobs.filter(kind=kind, **which).defer("file").order_by("id").last()


def request(study: Study, kind: str, **details: Any) -> Job:
    job = study.jobs.create(kind=kind, **details)
    wake_worker()
    return job


def request_once(study: Study, kind: str, **details: Any) -> Job:
    last = latest(study, kind)
    return last if last and last.is_pending else request(study, kind, **details)


def accept_preview(study: Study, job_id: int) -> None:
    preview = study.jobs.filter(pk=job_id, kind=Job.Kind.PREVIEW, state=Job.State.DONE)
    preview.update(kind=Job.Kind.IMPORT, state=Job.State.WAITING, updated_at=timezone.now())
    wake_worker()
