"""Read games from the database into memory."""

from collections.abc import Collection
from dataclasses import fields

from game.models import Game, Round
from game.state import GameState, RoundState

_ROUND_COLUMNS = [field.name for field in fields(RoundState)]


def games_of_rounds(ids: Collection[str]) -> dict[str, str]:
    found = Round.objects.filter(id__in=ids).values_list("id", "game_id") if ids else ()
    return {str(round_id): str(game_id) for round_id, game_id in found}


def load_games(ids: Collection[str]) -> dict[str, GameState]:
    """The version is read first, so a change between the queries makes any save fail."""
    if not ids:
        return {}
    columns = (
        "id",
        "participant__player__key",
        "study_id",
        "participant_id",
        "participant__prolific_pid",
    )
    rows = Game.objects.filter(id__in=ids, origin="").values_list(
        *columns,
        "version",
        "participant__bestscore__score",
        "participant__bestscore__reached_at",
        "ended_at",
    )
    games = {
        str(pk): GameState(str(pk), key, study, who, bool(pid), *rest)
        for pk, key, study, who, pid, *rest in rows
    }
    rounds = Round.objects.filter(game__in=games).order_by("number").values_list(*_ROUND_COLUMNS)
    for pk, game_id, *rest in rounds:
        (game := games[str(game_id)]).rounds.append(round_ := RoundState(str(pk), game.id, *rest))
        if not round_.is_open:
            game.count(round_)
    seen = {game.participant_id: set[int | None]() for game in games.values()}
    shown = Round.objects.filter(game__participant__in=seen)
    for who, *snippets in shown.values_list(
        "game__participant_id", "snippet_id", "real_snippet_id"
    ):
        seen[who].update(snippets)
    for game in games.values():
        game.seen = seen[game.participant_id]
    return games
