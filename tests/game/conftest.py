"""A study of numbered stand-in snippets, a clock that tests move, and players who use the API."""

from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from barsorbots.stocking import Stock
from game.models import Round, Study


def make_study(slug="starter", stock=40, **design):
    design = {"title": "A test", "description": "Stand-in text.", "match_shape": False} | design
    texts = Stock(study := Study(slug=slug, **design))
    for name in ("alpha", "beta"):
        texts.generator(name, description=f"About {name}")
    for kind, source in enumerate(["", "", "alpha", "beta"]):
        for n in range(stock):
            texts.add(source, f"one\ntwo\n{kind}-{n}", credit="A poet")
    texts.save()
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

    def start(self, **entry):
        return self._keep(self.post(f"studies/{self.slug}/games", {"consent": True, **entry}))

    def read(self):
        return self._keep(self.client.get(f"/api/games/{self.state['game']}"))

    def next(self):
        return self._keep(self.post(f"games/{self.state['game']}/next"))

    def answer(self, right=True, **more):
        dealt = Round.objects.get(id=self.state["round"]["id"])
        is_real = dealt.snippet.generator is None if dealt.snippet else dealt.asked == "real"
        guess = "real" if (is_real or bool(dealt.real_first)) == right else "generated"
        return self.post(f"rounds/{dealt.id}/guess", {"guess": guess, **more}).json()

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
