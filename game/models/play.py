"""Who played, and what they answered."""

import uuid

from django.db import models
from django.db.models import Q
from django.utils import timezone

from game.ids import new_id
from game.models.stock import Snippet
from game.models.study import Study
from game.names import LONGEST_NAME
from game.rules import Author, Outcome, Phase

LONGEST_ID = 200


class Player(models.Model):
    """One browser."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    key = models.CharField(max_length=64, unique=True)  # a hash of the cookie
    name = models.CharField(max_length=LONGEST_NAME)
    name_hidden = models.BooleanField(default=False, help_text="It stays hidden if they rename.")

    def __str__(self) -> str:
        return self.name


class Participant(models.Model):
    """One person in one study. A recruit can move between browsers; an imported one has none."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="participants", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="participants")
    pseudonym = models.CharField(max_length=LONGEST_ID)  # in exports
    expertise = models.PositiveSmallIntegerField(null=True)
    prolific_pid = models.CharField(max_length=64, blank=True)
    prolific_study = models.CharField(max_length=64, blank=True)
    prolific_session = models.CharField(max_length=64, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "player"], name="one_participant_a_browser"),
            models.UniqueConstraint(
                fields=["study", "prolific_pid"], condition=~Q(prolific_pid=""), name="one_run"
            ),
        ]

    def __str__(self) -> str:
        return self.pseudonym


class Withdrawal(models.Model):
    """All that is kept of a participant who deleted their data."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="withdrawals")
    rounds = models.PositiveIntegerField()
    recruit_hash = models.CharField(max_length=64, blank=True)  # keyed, to refuse a second run

    def __str__(self) -> str:
        return f"{self.rounds} rounds withdrawn"


class Game(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id)
    study = models.ForeignKey(Study, models.PROTECT, related_name="games")
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="games")
    score = models.PositiveIntegerField(default=0)
    version = models.BigIntegerField(default=0)  # a new random number at every change
    started_at = models.DateTimeField(default=timezone.now)  # and consent was given
    ended_at = models.DateTimeField(null=True)
    # Only an imported game has these: the study that it was played in, and its id there.
    origin = models.CharField(max_length=LONGEST_ID, blank=True)
    imported_id = models.CharField(max_length=LONGEST_ID, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["participant"], condition=Q(ended_at=None), name="one_unfinished_game"
            )
        ]

    def __str__(self) -> str:
        return str(self.id)


class Round(models.Model):
    """Written when it is dealt, and updated once when it is answered or runs out."""

    id = models.UUIDField(primary_key=True, default=new_id)
    game = models.ForeignKey(Game, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()
    phase = models.CharField(max_length=12, default=Phase.MAIN.value)
    # In a pair this is the generated one, and `guess` is what the player called it.
    snippet = models.ForeignKey(Snippet, models.PROTECT, null=True, related_name="rounds")
    real_snippet = models.ForeignKey(
        Snippet, models.PROTECT, null=True, related_name="pairings", db_index=False
    )
    real_first = models.BooleanField(null=True)
    # By an attention check, which has no snippet.
    asked = models.CharField(max_length=10, blank=True)
    dealt_at = models.DateTimeField(null=True)  # unknown for some imported rounds
    deadline = models.DateTimeField()
    outcome = models.CharField(max_length=10, default=Outcome.OPEN.value)
    guess = models.CharField(max_length=10, blank=True)
    correct = models.BooleanField(null=True)
    confidence = models.PositiveSmallIntegerField(null=True)
    response_ms = models.PositiveIntegerField(null=True)
    score = models.PositiveIntegerField(null=True)  # after this round, for repeating its result
    imported_id = models.CharField(max_length=LONGEST_ID, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="round_number"),
            models.CheckConstraint(
                name="only_answers_are_right_or_wrong",
                condition=Q(
                    outcome=Outcome.ANSWERED.value,
                    guess__in=[author.value for author in Author],
                    correct__isnull=False,
                )
                | Q(
                    outcome__in=[Outcome.OPEN.value, Outcome.TIMEOUT.value, Outcome.VOID.value],
                    guess="",
                    correct=None,
                ),
            ),
        ]

    def __str__(self) -> str:
        return f"round {self.number} of {self.game_id}"

    @property
    def is_open(self) -> bool:
        return self.outcome == Outcome.OPEN


class BestScore(models.Model):
    """Each participant's best, kept apart so that the leaderboard is ten rows of an index."""

    study = models.ForeignKey(Study, models.PROTECT, db_index=False)
    participant = models.OneToOneField(Participant, models.CASCADE)
    score = models.PositiveIntegerField()
    reached_at = models.DateTimeField()

    class Meta:
        ordering = ["-score", "reached_at"]
        indexes = [models.Index(fields=["study", "-score", "reached_at"], name="leaderboard")]

    def __str__(self) -> str:
        return f"{self.score} by {self.participant_id}"
