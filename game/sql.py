"""The hand-written SQL, chiefly to save many games at once on PostgreSQL or SQLite.

The rows travel as JSON, so the statements are the same for any number of them.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import getrandbits
from typing import Any

import orjson
from django.db import connection, transaction

from game.state import GameState

Columns = dict[str, str]  # each one's type on PostgreSQL

_GAME = {
    "was": "bigint",
    "version": "bigint",
    "score": "integer",
    "ended_at": "timestamptz",
    "is_followed": "boolean",
}
_BEGUN = {
    "id": "uuid",
    "study_id": "bigint",
    "participant_id": "bigint",
    "version": "bigint",
    "started_at": "timestamptz",
}
_BEST = {
    "study_id": "bigint",
    "participant_id": "bigint",
    "score": "integer",
    "reached_at": "timestamptz",
}
_ANSWER = {
    **{"outcome": "text", "guess": "text", "correct": "boolean"},
    **{"confidence": "smallint", "response_ms": "integer", "score": "integer"},
}
_CLOSED = {"id": "uuid", **_ANSWER}
_DEALT = {
    **{"id": "uuid", "game_id": "uuid", "number": "integer", "phase": "text", "asked": "text"},
    **{"dealt_at": "timestamptz", "deadline": "timestamptz"},
    **{"snippet_id": "bigint", "real_snippet_id": "bigint", "real_first": "boolean"},
}
# As Django stores these types in SQLite.
_SQLITE_FORMS = {
    "uuid": "replace({}, '-', '')",
    "timestamptz": "replace(replace({}, 'T', ' '), '+00:00', '')",
}


def _rows(vendor: str, parameter: str, columns: Columns) -> str:
    """`claim` is the game that must be claimed for a row to be written."""
    columns = columns | {"claim": "uuid"}
    if vendor == "postgresql":
        typed = ", ".join(f"{name} {kind}" for name, kind in columns.items())
        return f"json_to_recordset(%({parameter})s::json) AS new({typed})"
    values = (
        _SQLITE_FORMS.get(kind, "{}").format(f"json_extract(value, '$.{name}')") + f" AS {name}"
        for name, kind in columns.items()
    )
    return f"(SELECT {', '.join(values)} FROM json_each(%({parameter})s)) AS new"


@functools.cache
def _statements(vendor: str) -> tuple[str, dict[str, str]]:
    """The first claims the games that nobody else has changed. The others are for those alone."""
    claim = f"""UPDATE game_game
        SET version = new.version, score = new.score, ended_at = new.ended_at
        FROM {_rows(vendor, "games", _GAME)}
        WHERE game_game.id = new.claim AND game_game.version = new.was AND (NOT new.is_followed
            OR (SELECT status FROM game_study WHERE game_study.id = game_game.study_id) = 'live')
        RETURNING game_game.id"""
    claimed = (
        "SELECT id FROM claimed"
        if vendor == "postgresql"
        else "SELECT value FROM json_each(%(claimed)s)"
    )
    best = ", ".join(_BEST)
    return claim, {
        "begun": f"""INSERT INTO game_game ({", ".join(_BEGUN)}, score, origin, imported_id)
            SELECT {", ".join(_BEGUN)}, 0, '', '' FROM {_rows(vendor, "begun", _BEGUN)}
            WHERE claim IN ({claimed})""",
        "closed": f"""UPDATE game_round SET {", ".join(f"{name} = new.{name}" for name in _ANSWER)}
            FROM {_rows(vendor, "closed", _CLOSED)}
            WHERE game_round.id = new.id AND claim IN ({claimed})""",
        "dealt": f"""INSERT INTO game_round ({", ".join(_DEALT)}, outcome, guess, imported_id)
            SELECT {", ".join(_DEALT)}, 'open', '', '' FROM {_rows(vendor, "dealt", _DEALT)}
            WHERE claim IN ({claimed})""",
        "bests": f"""INSERT INTO game_bestscore ({best})
            SELECT {best} FROM {_rows(vendor, "bests", _BEST)} WHERE claim IN ({claimed})
            ON CONFLICT (participant_id) DO UPDATE
            SET score = excluded.score, reached_at = excluded.reached_at
            WHERE excluded.score > game_bestscore.score""",
    }


def _execute(rows: dict[str, list[dict[str, Any]]]) -> list[str]:
    parameters = {name: orjson.dumps(some).decode() for name, some in rows.items()}
    claim, writes = _statements(connection.vendor)
    needed = {name: write for name, write in writes.items() if name in parameters}
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # One message is one transaction. Scans look cheap while the tables are young.
            parts = "".join(f", {name} AS ({write})" for name, write in needed.items())
            cursor.execute(
                "SET LOCAL enable_seqscan = off; "
                f"WITH claimed AS ({claim}){parts} SELECT replace(id::text, '-', '') FROM claimed",
                parameters,
            )
            cursor.nextset()
            return [pk for [pk] in cursor.fetchall()]
        with transaction.atomic():
            cursor.execute(claim, parameters)
            claimed = [pk for [pk] in cursor.fetchall()]
            for write in needed.values():
                cursor.execute(write, parameters | {"claimed": orjson.dumps(claimed).decode()})
        return claimed


def save_games(games: Sequence[GameState]) -> set[str]:
    """In one transaction. Returns the ids of those that were saved; the others are out of date."""
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    claims: dict[str, str] = {}
    # So that two batches lock in one order
    for game in sorted(games, key=lambda game: (game.follows or game).id):
        stored = game.follows or game  # a new game claims the one before it
        claim, was, game.version = stored.id, stored.version, getrandbits(62)
        claims[claim.replace("-", "")] = game.id

        def add(kind: str, columns: Columns, *values: object, claim: str = claim) -> None:
            rows[kind].append(dict(zip(columns, values, strict=True), claim=claim))

        add("games", _GAME, was, game.version, stored.score, stored.ended_at, stored is not game)
        if game.follows:
            add(
                "begun",
                _BEGUN,
                game.id,
                game.study_id,
                game.participant_id,
                game.version,
                game.rounds[0].dealt_at,
            )
        for round_ in game.unsaved:
            kind, columns = ("dealt", _DEALT) if round_.is_open else ("closed", _CLOSED)
            add(kind, columns, *(getattr(round_, name) for name in columns))
        if game.has_new_best:
            add("bests", _BEST, game.study_id, game.participant_id, game.best, game.best_at)
        game.unsaved, game.follows, game.has_new_best, game.has_changed = [], None, False, False
    return {claims[pk] for pk in _execute(rows)} if games else set()


@contextmanager
def advisory_lock(number: int) -> Iterator[None]:
    """PostgreSQL only."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [number])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [number])


@contextmanager
def one_moment() -> Iterator[None]:
    """Every read inside sees the same database, whatever is written meanwhile. PostgreSQL only."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield
