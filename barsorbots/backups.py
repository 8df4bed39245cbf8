"""Copy the whole database. A backup is a SQLite file, whichever database it came from."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import BinaryField

from barsorbots.errors import StudyError
from commons.progress import progress
from commons.writing import replacing
from game.models import Player, Study
from game.sql import one_moment
from generation.workspace import STARTER

_FILE = "file"
_ROWS_AT_ONCE = 2000


@contextmanager
def _opened(path: Path) -> Iterator[None]:
    """As a second database, with today's tables."""
    engine = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    connections.settings[_FILE] = connections.configure_settings({DEFAULT_DB_ALIAS: engine})[
        DEFAULT_DB_ALIAS
    ]
    try:
        loader = MigrationExecutor(connections[_FILE]).loader
        if loader.applied_migrations.keys() - loader.graph.nodes.keys():
            raise StudyError("That backup is from a newer release. Upgrade first.")
        call_command("migrate", database=_FILE, interactive=False, verbosity=0)
        yield
    finally:
        connections[_FILE].close()
        del connections[_FILE], connections.settings[_FILE]


def _copy_tables(source: str, target: str) -> int:
    """Replaces all that the target holds, in one transaction, and counts the rows."""
    models, operations, rows = (
        apps.get_models(include_auto_created=True),
        connections[target].ops,
        0,
    )
    with transaction.atomic(target), connections[target].cursor() as cursor:
        for statement in operations.sql_flush(
            no_style(), [model._meta.db_table for model in models]
        ):
            cursor.execute(statement)
        for model in models:
            size = (
                1 if any(isinstance(f, BinaryField) for f in model._meta.fields) else _ROWS_AT_ONCE
            )
            stored = model._base_manager.using(source).order_by()
            records = iter(progress(stored.iterator(size), f"Copying {model._meta.db_table}"))
            while some := list(islice(records, size)):
                rows += len(model._base_manager.using(target).bulk_create(some))
        for statement in operations.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    return rows


def _snapshot(source: Path, target: Path) -> None:
    """Safe while a site is writing to it."""
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)
        new.execute("PRAGMA journal_mode=DELETE")  # one file


def back_up(path: Path) -> None:
    """As of one moment, while play goes on."""
    if path.exists():
        raise StudyError(f"{path} exists already. Name a new file.")
    with replacing(path) as partial:
        partial.touch(mode=0o600)
        if connection.vendor == "sqlite":
            return _snapshot(connection.settings_dict["NAME"], partial)
        with _opened(partial), one_moment():
            _copy_tables(DEFAULT_DB_ALIAS, _FILE)
    return None


def restore(path: Path) -> int:
    """Only into a site that holds nothing of anyone's."""
    if (
        Player.objects.exists()
        or User.objects.exists()
        or Study.objects.exclude(slug=STARTER).exists()
    ):
        raise StudyError(
            "This site has players, accounts or studies. "
            "Restore into a new database or data folder."
        )
    if not path.is_file():
        raise StudyError(f"There is no file {path}.")
    with tempfile.TemporaryDirectory() as folder:
        try:
            _snapshot(path, copy := Path(folder, "copy"))  # since it may have to be migrated
            with closing(sqlite3.connect(copy)) as check:
                check.execute("SELECT 1 FROM game_study")
        except sqlite3.Error as error:
            raise StudyError(f"{path} is not a backup of Bars or Bots ({error}).") from error
        with _opened(copy):
            return _copy_tables(_FILE, DEFAULT_DB_ALIAS)
