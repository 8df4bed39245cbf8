"""First use: the database, and the place for corpora and weights."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from game.sql import advisory_lock
from generation.fixtures import Fixtures
from generation.workspace import Workspace

_SET_UP = 0xBA25_0B07  # any number that is ours


@contextmanager
def set_up_lock() -> Iterator[None]:
    """Two commands started together must not both migrate, or both install the starter."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "set_up.lock"):
            yield
        return
    with advisory_lock(_SET_UP):  # they may be on different machines
        yield


def migrate_if_needed() -> None:
    with set_up_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)


def workspace() -> Workspace:
    return Workspace(settings.DATA_DIR, Fixtures(settings.FIXTURES_DIR))
