"""Every change to a game. Each is one transaction, committed before the player hears of it.

All of them lock the game's row first, so simultaneous requests take turns and cannot deadlock.
"""

from collections import defaultdict
from datetime import datetime
from http import HTTPStatus
from random import SystemRandom
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from game import leaderboard, participants, players
from game.dealing import Dealer
from game.errors import NotFoundError, RefusedError
from game.models import Game, Player, Round, Study
from game.rules import CONFIDENCE, Author, Outcome, Phase, judge, milliseconds
from game.stock import decks_of

_rng = SystemRandom()
_dealers: dict[int, Dealer] = defaultdict(lambda: Dealer(_rng))  # for each study, in this process


def _locked_games(key: str) -> QuerySet[Game]:
    games = Game.objects.select_for_update(of=["self"]).select_related("study")
    return games.filter(participant__player__key=key)


def _own_game(key: str, game_id: UUID) -> Game:
    if game := _locked_games(key).filter(id=game_id).first():
        return game
    raise NotFoundError("game")


def _rounds(game: Game) -> QuerySet[Round]:
    return game.rounds.select_related("snippet__generator", "real_snippet")


def _save_progress(game: Game, now: datetime, *, over: bool) -> None:
    game.ended_at = now if over else None
    game.save(update_fields=["score", "ended_at"])
    if game.study.leaderboard and (over or game.study.feedback):  # a rising score is feedback
        leaderboard.record(game, now)


def _settle(
    game: Game,
    round_: Round,
    now: datetime,
    guess: Author | None = None,
    confidence: int | None = None,
) -> None:
    """Close an open round if it has a guess or has run out. A closed round stays as it is."""
    verdict = judge(truth=round_.truth, guess=guess, deadline=round_.deadline, now=now)
    if not round_.is_open or verdict.outcome == Outcome.OPEN:
        return
    game.score += bool(verdict.correct) and Phase(round_.phase).scores
    round_.outcome, round_.correct, round_.score = verdict.outcome, verdict.correct, game.score
    if verdict.guess and round_.dealt_at:
        round_.guess, round_.confidence = verdict.guess, confidence
        round_.response_ms = milliseconds(now - round_.dealt_at)
    round_.save(update_fields=["outcome", "correct", "score", "guess", "confidence", "response_ms"])
    over = game.study.rules.ends_game(round_.number, verdict.correct)
    if verdict.correct or over:
        _save_progress(game, now, over=over)


def _latest_round(game: Game) -> Round:
    """The game's last round, closed if its time has run out."""
    latest = _rounds(game).latest("number")
    _settle(game, latest, timezone.now())
    return latest


def _contents(game: Game, phase: Phase) -> dict[str, object] | None:
    if phase == Phase.ATTENTION:
        return {"asked": _rng.choice(list(Author))}
    earlier = Round.objects.filter(game__participant_id=game.participant_id)
    seen = {
        each for shown in earlier.values_list("snippet_id", "real_snippet_id") for each in shown
    }
    layout = game.study.layout
    paired = layout == Study.Layout.PAIRED or (layout == Study.Layout.MIXED and _rng.random() < 0.5)
    if not (dealt := _dealers[game.study_id].deal(decks_of(game.study), seen, paired=paired)):
        return None
    pair = {"real_snippet_id": dealt[0], "real_first": _rng.random() < 0.5} if paired else {}
    return {"snippet_id": dealt[-1], **pair}


def _deal(game: Game, number: int) -> Round | None:
    rules = game.study.rules
    if (contents := _contents(game, phase := rules.phase(number, str(game.id)))) is None:
        return None
    now = timezone.now()
    return game.rounds.create(
        number=number, phase=phase, dealt_at=now, deadline=rules.deadline(now), **contents
    )


def _advance(game: Game) -> Round:
    latest = _latest_round(game)
    if latest.is_open or game.over:
        return latest
    if dealt := _deal(game, latest.number + 1):
        return dealt
    _save_progress(game, timezone.now(), over=True)  # nothing is left to deal fairly
    return latest


def start_game(*, key: str, study: Study, entry: participants.Entry) -> Round:
    """The open round of the player's unfinished game, or else of a new one.

    A recruit has one game only, and gets its last round again once it is over.
    """
    with transaction.atomic():
        # There may be no game to lock yet, so simultaneous starts take turns on the player.
        player = Player.objects.select_for_update(no_key=True).get(id=players.enrol(key).id)
        participant = participants.admit(study, player, entry)
        games = _locked_games(key).filter(participant=participant)
        if participant.prolific_pid and (only := games.first()):
            return _advance(only)
        unfinished = games.filter(ended_at=None).first()
        if unfinished and (resumed := _advance(unfinished)).is_open:
            return resumed
        if study.status == Study.Status.CLOSED:
            raise RefusedError("This study has closed.", HTTPStatus.CONFLICT)
        game = Game.objects.create(study=study, participant=participant)
        if first := _deal(game, 1):
            return first
        game.delete()
    raise RefusedError(
        "You have seen all that this study can deal. Well played!", HTTPStatus.CONFLICT
    )


@transaction.atomic
def read_game(*, key: str, game_id: UUID) -> Round:
    """The game's latest round, open or closed."""
    return _latest_round(_own_game(key, game_id))


@transaction.atomic
def next_round(*, key: str, game_id: UUID) -> Round:
    """The open round, dealt now if there is none; the last round if the game is over."""
    return _advance(_own_game(key, game_id))


def submit_guess(*, key: str, round_id: UUID, guess: Author, confidence: object = None) -> Round:
    """The closed round. Only the first guess counts. In a pair, it is about the first text."""
    now = timezone.now()  # before any lock: waiting for the database is not the player's time
    with transaction.atomic():
        game = _locked_games(key).filter(rounds__id=round_id).first()
        if game is None:
            raise NotFoundError("round")
        round_ = _rounds(game).get(id=round_id)
        level = None
        if game.study.confidence and round_.is_open:
            level = participants.rating(confidence, CONFIDENCE, "confidence")
        _settle(game, round_, now, round_.facing(guess), level)
        return round_
