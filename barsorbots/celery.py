"""The Celery application. A job's message only wakes a worker: the database says what to do."""

from celery import Celery

app = Celery("barsorbots")
app.config_from_object("django.conf:settings", namespace="CELERY")
