import pytest

from game import leaderboard, services, tables


@pytest.fixture(autouse=True)
def _new_process():
    """Each test's database uses the same ids again."""
    for memory in (leaderboard.tallies, services.held, tables.tables):
        memory.clear()
