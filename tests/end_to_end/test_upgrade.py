"""A database of the first release opens whole."""

import json
from contextlib import ExitStack

import pytest

from tests.end_to_end import servers
from tests.support import manage

FIRST_RELEASE = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.timezone import now

(executor := MigrationExecutor(connection)).migrate([("game", "0001_initial")])
apps = executor.loader.project_state(("game", "0001_initial")).apps
new = lambda model, **fields: apps.get_model("game", model).objects.create(**fields)
player = new("Player", id="00000000-0000-0000-0000-000000000007", key="k", name="MC Seven")
for slug in ("unplayed", "starter"):
    study = new("Study", slug=slug, title="Old", description="", safe_rounds=1)
    model = new("Generator", study=study, name="syllable", decoding={}, rejections={})
    sources = enumerate([model, None] * 2)
    snippets = [new("Snippet", study=study, generator=g, text=f"a\\nb {n}") for n, g in sources]
game = new("Game", study=study, player=player, score=2)
new("BestScore", study=study, player=player, score=2, reached_at=now())
for number, (snippet, guess) in enumerate(zip(snippets, ["generated", "real"]), start=1):
    answer = {"outcome": "answered", "guess": guess, "correct": True, "score": number}
    answer |= {"response_ms": 900, "dealt_at": now(), "deadline": now()}
    new("Round", game=game, number=number, snippet=snippet, **answer)
"""
AFTERWARDS = """
from game import leaderboard, services
game = Game.objects.get()
state = services.play_one(services.Move("next", "k", str(game.id), game.started_at))
print(leaderboard.top(game.study), state["round"]["number"])
print(list(Snippet.objects.exclude(matched_to=None).values_list("study__slug", flat=True)))
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_guesses_scores_and_unfinished_games_survive(database, tmp_path):
    environment = {"BARSORBOTS_DATA": str(tmp_path)}
    with ExitStack() as stack:
        if database == "postgresql":
            environment["DATABASE_URL"] = stack.enter_context(servers.postgresql())
        manage("shell", "-c", FIRST_RELEASE, environment=environment)
        manage("export_guesses", "--output", tmp_path / "a.jsonl", environment=environment)
        afterwards = manage("shell", "-v0", "-c", AFTERWARDS, environment=environment).stdout
        manage("makemigrations", "--check", "--dry-run", environment=environment)
    rows = map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines())
    assert [
        (r["participant"][-2:], r["snippet"], r["text"], r["guess"], r["sudden_death"])
        for r in rows
    ] == [
        ("07", 5, "a\nb 0", "generated", False),
        ("07", 6, "a\nb 1", "real", True),
    ]
    assert afterwards.splitlines() == [
        "[{'name': 'MC Seven', 'score': 2}] 3",
        "['unplayed', 'unplayed']",
    ]
