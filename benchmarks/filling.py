"""Fill a throw-away PostgreSQL site with finished games, far faster than they could be played."""

import psycopg

_ROUNDS = 20  # for each player
# Ids from the past, in order, as the site itself would have made them.
_ID = "(lpad(to_hex({}), 12, '0') || left(md5(({})::text), 20))::uuid"
_STATEMENTS = f"""
SET session_replication_role = replica;
CREATE TEMPORARY TABLE people AS
    SELECT n, {_ID.format("n", "n")} AS id, now() - (n || ' s')::interval AS at, (random() *
        20)::int AS score
    FROM generate_series(100001, 100000 + %(players)s) AS n;
INSERT INTO game_player (id, key, name, name_hidden) SELECT id, md5(n::text), 'Filler', false
        FROM people;
INSERT INTO game_participant (id, study_id, player_id, pseudonym, prolific_pid, prolific_study,
        prolific_session)
    SELECT 10000000 + n, 1, id, id, '', '', '' FROM people;
INSERT INTO game_game (id, study_id, participant_id, score, version, started_at, ended_at,
        origin, imported_id)
    SELECT id, 1, 10000000 + n, score, 0, at, at, '', '' FROM people;
INSERT INTO game_bestscore (study_id, participant_id, score, reached_at) SELECT 1, 10000000 + n,
        score, at FROM people;
INSERT INTO game_round (id, game_id, number, phase, snippet_id, asked, dealt_at, deadline,
        outcome, guess, correct,
        response_ms, score, imported_id)
    SELECT {_ID.format("n * 100 + number", "n + number")}, id, number, 'main', 1 + (random() *
        7000)::int, '', at, at,
        'answered', 'real', true, 5000, number, ''
    FROM people, LATERAL generate_series(1, {_ROUNDS} + 0 * n) AS number
"""


def fill(database: str, rounds: int) -> None:
    with psycopg.connect(
        database, autocommit=True, cursor_factory=psycopg.ClientCursor
    ) as connection:
        connection.execute(_STATEMENTS, {"players": rounds // _ROUNDS})
        connection.execute("VACUUM ANALYZE")
        connection.execute("CHECKPOINT")
