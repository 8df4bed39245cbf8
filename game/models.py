"""What is stored. The database is the only truth; caches can always be rebuilt from it."""

import uuid

from django.db import models
from django.db.models import Q
from django.utils import timezone

from game.names import HIDDEN_NAME, LONGEST_NAME
from game.rules import Author, Outcome, Rules


class Study(models.Model):
    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=200)
    description = models.TextField(help_text="Tells players what the real text is.")
    round_seconds = models.PositiveSmallIntegerField(default=Rules.round_seconds)
    safe_rounds = models.PositiveSmallIntegerField(default=Rules.safe_rounds)
    # Names the cached decks, so it must change whenever the snippets do.
    stock_version = models.UUIDField(default=uuid.uuid4)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.slug

    @property
    def rules(self) -> Rules:
        return Rules(self.round_seconds, self.safe_rounds)


class Generator(models.Model):
    """One model with one way of decoding. Never edited: other weights are another generator."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="generators")
    name = models.SlugField()
    kind = models.CharField(max_length=50)
    description = models.CharField(max_length=300, help_text="Shown to players at the reveal.")
    checkpoint_sha256 = models.CharField(max_length=64)
    decoding = models.JSONField()
    rejections = models.JSONField(help_text="How many samples were rejected, for each reason.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="generator_name")]

    def __str__(self) -> str:
        return self.name


class Snippet(models.Model):
    study = models.ForeignKey(Study, models.PROTECT, related_name="snippets")
    generator = models.ForeignKey(Generator, models.PROTECT, null=True, related_name="snippets")
    text = models.TextField()
    rhymes = models.JSONField(default=list, help_text="[line, start, end, group] for each rhyme.")
    credit = models.CharField(max_length=300, blank=True)
    seed = models.BigIntegerField(null=True)
    temperature = models.FloatField(null=True)
    template = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"snippet {self.pk}"

    @property
    def truth(self) -> Author:
        return Author.REAL if self.generator_id is None else Author.GENERATED

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")


class Player(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # the pseudonym in exports
    key = models.CharField(max_length=64, unique=True)  # a hash of the cookie
    name = models.CharField(max_length=LONGEST_NAME)
    name_hidden = models.BooleanField(default=False, help_text="It stays hidden if they rename.")

    def __str__(self) -> str:
        return self.name

    @property
    def public_name(self) -> str:
        return HIDDEN_NAME if self.name_hidden else self.name


class Game(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    study = models.ForeignKey(Study, models.PROTECT, related_name="games")
    player = models.ForeignKey(Player, models.PROTECT, related_name="games")
    score = models.PositiveIntegerField(default=0)
    started_at = models.DateTimeField(default=timezone.now)  # and consent was given
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["player", "study"], condition=Q(ended_at=None), name="one_unfinished_game"
            )
        ]

    def __str__(self) -> str:
        return str(self.id)

    @property
    def over(self) -> bool:
        return self.ended_at is not None


class Round(models.Model):
    """Written when it is dealt, and updated once when it is answered or runs out."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    game = models.ForeignKey(Game, models.PROTECT, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()
    snippet = models.ForeignKey(Snippet, models.PROTECT, related_name="rounds")
    dealt_at = models.DateTimeField()
    deadline = models.DateTimeField()
    outcome = models.CharField(max_length=10, default=Outcome.OPEN.value)
    guess = models.CharField(max_length=10, blank=True)
    correct = models.BooleanField(null=True)
    response_ms = models.PositiveIntegerField(null=True)
    score = models.PositiveIntegerField(null=True)  # after this round, for repeating its result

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
                    outcome__in=[Outcome.OPEN.value, Outcome.TIMEOUT.value], guess="", correct=None
                ),
            ),
        ]

    def __str__(self) -> str:
        return f"round {self.number} of {self.game_id}"

    @property
    def is_open(self) -> bool:
        return self.outcome == Outcome.OPEN


class BestScore(models.Model):
    """Each player's best, kept apart so that the leaderboard is ten rows of an index."""

    study = models.ForeignKey(Study, models.PROTECT, db_index=False)
    player = models.ForeignKey(Player, models.PROTECT)
    score = models.PositiveIntegerField()
    reached_at = models.DateTimeField()

    class Meta:
        ordering = ["-score", "reached_at"]
        constraints = [models.UniqueConstraint(fields=["study", "player"], name="one_best_score")]
        indexes = [models.Index(fields=["study", "-score", "reached_at"], name="leaderboard")]

    def __str__(self) -> str:
        return f"{self.score} by {self.player_id}"
