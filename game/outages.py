"""When the site could not take a guess. A round that ran out then is void, and not a miss.

Every web process writes a heartbeat. A gap between heartbeats is an outage, whatever caused it,
and so is the time from a failed write to the next good one.
"""

import threading
import time
from collections.abc import Callable
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from game.models import Heartbeat, Outage

BEAT_SECONDS = 1.0
_GAP = timedelta(seconds=3)

_failures: list[datetime] = []  # in this process, and not yet stored
_lock = threading.Lock()
_last_beat = 0.0


def note_failure() -> None:
    """The write was begun a little earlier."""
    with _lock:
        _failures[:] = _failures or [timezone.now() - _GAP]


def beat(*, first: bool = False) -> None:
    """Only a running site makes the `first` one, since nothing else can be down."""
    failures = _failures.copy()
    with transaction.atomic():
        heartbeat, now = Heartbeat.objects.select_for_update().first(), timezone.now()
        starts = failures + ([heartbeat.at] if heartbeat and now - heartbeat.at > _GAP else [])
        if starts:
            Outage.objects.create(began_at=min(starts), ended_at=now)
        if heartbeat:
            Heartbeat.objects.update(at=max(now, heartbeat.at))
        elif first:
            Heartbeat.objects.bulk_create([Heartbeat(pk=1, at=now)], ignore_conflicts=True)

    def stored() -> None:
        global _last_beat
        with _lock:
            _last_beat, _failures[:] = (
                time.monotonic(),
                [at for at in _failures if at not in failures],
            )

    transaction.on_commit(stored)


def interrupted(start: datetime, end: datetime) -> bool:
    if _failures or time.monotonic() - _last_beat > 2 * BEAT_SECONDS:
        beat()  # the outage may have ended only now
    return Outage.objects.filter(began_at__lte=end, ended_at__gte=start).exists()


def known() -> Callable[[datetime, datetime], bool]:
    """The same test for many rounds, without writing. The site may be down right now."""
    spans = list(Outage.objects.values_list("began_at", "ended_at"))
    now = timezone.now()
    spans += [
        (at, now) for at in Heartbeat.objects.filter(at__lt=now - _GAP).values_list("at", flat=True)
    ]
    return lambda start, end: any(began <= end and ended >= start for began, ended in spans)
