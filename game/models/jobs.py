"""Slow work that a researcher has asked for."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from game.models.stock import Generator
from game.models.study import Study

HEARTBEAT_SECONDS = 5
SILENCE = timedelta(seconds=60)  # after which a running job's worker is taken for dead
STOPPED = "The worker stopped before it finished."
DASHBOARD_QUEUE = "dashboard"  # the others are named after the kinds of generator


class Job(models.Model):
    class Kind(models.TextChoices):
        PREVIEW = "preview"  # becomes an import once the researcher accepts it
        IMPORT = "import"
        AUDIT = "audit"
        FIT = "fit"
        RESTOCK = "restock"

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    UNFINISHED = (State.WAITING, State.RUNNING)

    study = models.ForeignKey(Study, models.CASCADE, related_name="jobs")
    generator = models.ForeignKey(Generator, models.CASCADE, null=True, related_name="jobs")
    queue = models.CharField(max_length=50, default=DASHBOARD_QUEUE)
    kind = models.CharField(max_length=10, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    subject = models.CharField(max_length=255, blank=True)  # a file, stock version or target
    file = models.BinaryField(default=b"")  # an upload, or a fit's results as a zip
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["generator"],
                condition=models.Q(state__in=["waiting", "running"]),
                name="one_restocking",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} of {self.study_id}"

    @property
    def problem(self) -> str:
        if self.state == Job.State.RUNNING and timezone.now() - self.updated_at > SILENCE:
            return STOPPED
        return self.error

    @property
    def is_pending(self) -> bool:
        return self.state in Job.UNFINISHED and not self.problem

    @property
    def progress(self) -> str:
        state = "running" if self.state == Job.State.RUNNING else "waiting for a worker"
        return f"The {self.kind} is {state}\u2026"
