"""A player's own data in a study: seeing it, and deleting it."""

from typing import Any

from django.db import transaction

from game import replies
from game.loading import load_games
from game.models import Game, Job, Player, Round, Study
from game.participants import LINK_FIELDS, recruit_hash
from game.rules import Author
from game.state import RoundState
from game.tables import Table, table_for

FORMAT = "barsorbots-own-data/1"


def _record(table: Table, round_: RoundState) -> dict[str, Any]:
    """It tells no more about who wrote a text than the game has."""
    return {
        "game": round_.game_id,
        **{name: getattr(round_, name) for name in ("number", "dealt_at", "outcome")},
        **replies.texts(table, round_),
        "guess": round_.facing(Author(round_.guess)) if round_.guess else None,
        **{name: getattr(round_, name) for name in ("confidence", "response_ms")},
        "truth": None if round_.is_open else replies.reveal(table, round_)["truth"],
    }


def own_data(*, key: str, study: Study) -> dict[str, Any]:
    player = Player.objects.filter(key=key).first()
    data = {"format": FORMAT, "study": study.slug, "stage_name": player and player.name}
    if not (participant := study.participants.filter(player__key=key).first()):
        return data | {"participant": None, "rounds": []}
    games = load_games([str(pk) for pk in participant.games.values_list("id", flat=True)])
    rounds = sorted(
        (r for game in games.values() for r in game.rounds), key=lambda r: (r.dealt_at, r.number)
    )
    table = table_for(study)
    return data | {
        "participant": participant.pseudonym,
        "expertise": participant.expertise,
        **{name: getattr(participant, field) or None for name, field in LINK_FIELDS.items()},
        "rounds": [_record(table, round_) for round_ in rounds],
    }


@transaction.atomic
def withdraw(*, key: str, study: Study) -> int:
    """Delete it all, and say how many rounds that was."""
    if not (player := Player.objects.select_for_update().filter(key=key).first()):
        return 0
    rounds = 0
    if participant := study.participants.filter(player=player).first():
        games = list(Game.objects.select_for_update().filter(participant=participant))
        rounds = Round.objects.filter(game__in=games).count()
        if rounds and not study.is_draft:
            study.withdrawals.create(
                rounds=rounds, recruit_hash=recruit_hash(study, participant.prolific_pid)
            )
            study.jobs.filter(kind=Job.Kind.FIT).delete()  # their reports list each participant
        participant.delete()
    if not player.participants.exists():
        player.delete()
    return rounds
