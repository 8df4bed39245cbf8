"""The Celery application. Its messages only wake a worker: the database says what is to be done."""

from celery import Celery

app = Celery("barsorbots")
app.config_from_object("django.conf:settings", namespace="CELERY")
