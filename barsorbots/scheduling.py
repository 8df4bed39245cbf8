"""The scheduler: it turns needs into jobs, and wakes workers for whatever is still waiting."""

import logging
import time
from pathlib import Path
from typing import NoReturn

from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from barsorbots.jobs import wake_worker
from barsorbots.restocking import request_restocking
from game.models import Job
from game.models.jobs import SILENCE, STOPPED

EVERY_SECONDS = 10.0

logger = logging.getLogger(__name__)


def tick() -> None:
    """Any number of schedulers may run, and a lost message costs one tick."""
    now = timezone.now()
    silent = Job.objects.filter(state=Job.State.RUNNING, updated_at__lt=now - SILENCE)
    silent.update(state=Job.State.FAILED, error=STOPPED, updated_at=now)
    request_restocking()
    for queue in Job.objects.filter(state=Job.State.WAITING).values_list("queue", flat=True)[:50]:
        if not wake_worker(queue):
            break


def keep_scheduling(seconds: float, alive_file: Path | None = None) -> NoReturn:
    while True:
        try:
            tick()
            if alive_file:
                alive_file.touch()
        except DatabaseError as error:
            logger.warning("The scheduler cannot use the database: %s", error)
        connection.close()
        time.sleep(seconds)
