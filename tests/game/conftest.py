"""A study of numbered stand-in snippets, a clock that tests move, and players who use the API."""

from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from game.models import Generator, Round, Snippet, Study
from game.stock import store_study


def make_study(slug="starter", stock=40, **rules):
    study = Study(slug=slug, title="A test", description="Stand-in text.", **rules)
    generators = [
        Generator(study=study, name=name, description=f"About {name}", decoding={}, rejections={})
        for name in ("alpha", "beta")
    ]
    snippets = [
        Snippet(study=study, generator=generator, text=f"one\ntwo\n{kind}-{n}", credit="A poet")
        for kind, generator in enumerate([None, None, *generators])
        for n in range(stock)
    ]
    store_study(study, generators, snippets)
    return study


class Clock:
    def __init__(self):
        self.now = datetime(2030, 1, 1, tzinfo=UTC)

    def advance(self, seconds):
        self.now += timedelta(seconds=seconds)


class ApiPlayer:
    def __init__(self, slug="starter"):
        self.slug = slug
        self.client = Client(enforce_csrf_checks=True)
        self.client.get(f"/studies/{slug}")

    def post(self, path, body=None):
        token = {"X-CSRFToken": self.client.cookies["csrftoken"].value}
        return self.client.post(f"/api/{path}", body or {}, "application/json", headers=token)

    def _keep(self, response):
        assert response.status_code == 200, response.content
        self.state = response.json()
        return self.state

    def start(self):
        return self._keep(self.post(f"studies/{self.slug}/games", {"consent": True}))

    def read(self):
        return self._keep(self.client.get(f"/api/games/{self.state['game']}"))

    def next(self):
        return self._keep(self.post(f"games/{self.state['game']}/next"))

    def answer(self, right=True):
        round_id = self.state["round"]["id"]
        is_real = Round.objects.get(id=round_id).snippet.truth == "real"
        guess = "real" if is_real == right else "generated"
        return self.post(f"rounds/{round_id}/guess", {"guess": guess}).json()

    def play(self, answers):
        """Start or resume, then answer each round rightly or wrongly and move on."""
        self.start()
        for right in answers:
            self.answer(right)
            self.next()
        return self.state

    def leaderboard(self):
        entries = self.client.get(f"/api/studies/{self.slug}/leaderboard").json()
        return [(entry["name"], entry["score"]) for entry in entries]


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock


@pytest.fixture
def study(db, clock):
    return make_study()


@pytest.fixture
def player(study):
    return ApiPlayer()
