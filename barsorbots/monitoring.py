"""/metrics, for Prometheus. Without a token it is not there."""

from collections.abc import Iterator
from http import HTTPStatus

from django.conf import settings
from django.db import Error as DatabaseError
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily

from game.models import Job, Outage, Snippet, Study


class _Stored:
    """What is the same from every web process."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        jobs = GaugeMetricFamily("barsorbots_jobs", "Jobs on record", labels=["queue", "state"])
        stock = GaugeMetricFamily(
            "barsorbots_stock", "Snippets in play", labels=["study", "source"]
        )
        playable = Snippet.objects.filter(use=Snippet.Use.PLAY, study__status=Study.Status.LIVE)
        try:
            for queue, state, count in Job.objects.values_list("queue", "state").annotate(
                Count("id")
            ):
                jobs.add_metric([queue, state], count)
            for study, source, count in playable.values_list(
                "study__slug", "generator__name"
            ).annotate(Count("id")):
                stock.add_metric([study, source or "real"], count)
            found = [
                jobs,
                stock,
                GaugeMetricFamily(
                    "barsorbots_outages", "Outages on record", Outage.objects.count()
                ),
            ]
        except DatabaseError:
            found = []
        yield from (
            *found,
            GaugeMetricFamily("barsorbots_database_up", "1 if it answers", bool(found)),
        )


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    if not constant_time_compare(
        request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"
    ):
        return HttpResponse(status=HTTPStatus.UNAUTHORIZED, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest() + generate_latest(_Stored()), CONTENT_TYPE_LATEST)
