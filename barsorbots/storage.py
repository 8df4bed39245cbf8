"""First use: the database, and the place for corpora and weights."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from generation.fixtures import Fixtures
from generation.workspace import Workspace


def set_up_lock() -> FileLock:
    """Two commands started together must not both migrate, or both install the starter."""
    return FileLock(settings.DATA_DIR / "set_up.lock")


def migrate_if_needed() -> None:
    with set_up_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)


def workspace() -> Workspace:
    return Workspace(settings.DATA_DIR, Fixtures(settings.FIXTURES_DIR))
