import pytest

from game import leaderboard, outages, services, tables


@pytest.fixture(autouse=True)
def _new_process(monkeypatch):
    """Each test's database uses the same ids again."""
    for memory in (leaderboard.tallies, services.held, tables.tables):
        memory.clear()
    monkeypatch.setattr(outages, "_last_beat", 0.0)
