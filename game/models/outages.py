"""When the site was last known to work, and when it did not."""

from django.db import models


class Heartbeat(models.Model):
    """There is one."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"alive at {self.at}"


class Outage(models.Model):
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"from {self.began_at} to {self.ended_at}"
