"""A study and its design. The help texts here are the dashboard's and the commands' too."""

import uuid
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.core.validators import (
    MaxLengthValidator,
    MaxValueValidator,
    MinValueValidator,
    RegexValidator,
)
from django.db import models

from game.rules import Outcome, Rules

if TYPE_CHECKING:
    from game.models.play import Game

_LONGEST_TEXT = 5000

# What a researcher chooses, by topic. All of it freezes at the first guess.
DESIGN = {
    "What players read": ("title", "description", "consent", "content_warning", "debrief"),
    "Rounds": (
        "layout",
        "round_seconds",
        "rounds",
        "practice_rounds",
        "sudden_death",
        "feedback",
        "leaderboard",
    ),
    "Extra measures": ("confidence", "expertise_question", "attention_checks"),
    "How texts are shown": ("match_shape", "lower_case", "masking"),
    "Prolific": ("completion_code",),
}
DESIGN_FIELDS = [name for names in DESIGN.values() for name in names]


def _count(
    default: int, low: int, high: int, help_text: str, **more: Any
) -> "models.PositiveSmallIntegerField[int, int]":
    limits = [MinValueValidator(low), MaxValueValidator(high)]
    return models.PositiveSmallIntegerField(
        default=default, validators=limits, help_text=help_text, **more
    )


def _prose(help_text: str, **more: Any) -> "models.TextField[str, str]":
    limit = [MaxLengthValidator(_LONGEST_TEXT)]
    return models.TextField(blank=True, validators=limit, help_text=help_text, **more)


class Study(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"  # only researchers can play, and their games are never counted
        LIVE = "live"
        CLOSED = "closed"  # games that have begun can finish

    class Layout(models.TextChoices):
        SINGLE = "single", "One text: real or generated?"
        PAIRED = "paired", "Two texts: which is real?"
        MIXED = "mixed", "Either, by a coin toss"

    class Masking(models.TextChoices):
        SLURS = "slurs", "Slurs"
        EXPLICIT = "explicit", "Slurs and swearing"
        NONE = "none", "Nothing"

    slug = models.SlugField(
        "address", unique=True, help_text="The end of the study's link: letters, digits, - and _."
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.LIVE)
    title = models.CharField(max_length=200, help_text="The study's name, which players see.")
    description = _prose("Tells players what the texts are.", verbose_name="instructions")
    consent = _prose("Your own consent text. The notice of what is recorded always follows it.")
    content_warning = _prose("Shown before players agree. Explicit texts get one by default.")
    debrief = _prose("Shown when a game ends.")
    layout = models.CharField(
        max_length=10, choices=Layout, default=Layout.SINGLE, help_text="What a round shows."
    )
    round_seconds = _count(
        Rules.round_seconds, 1, 3600, "The time limit for a round.", verbose_name="seconds"
    )
    rounds = _count(Rules.rounds, 1, 500, "Scored rounds in a game, before any sudden death.")
    practice_rounds = _count(0, 0, 20, "They come first, with feedback, and are never fitted.")
    sudden_death = models.BooleanField(
        default=True, help_text="After those rounds, play goes on until the first miss."
    )
    feedback = models.BooleanField(
        default=True,
        help_text="Reveal each answer. Without it, players learn only their final score.",
    )
    leaderboard = models.BooleanField(default=True, help_text="Show the top ten, with stage names.")
    confidence = models.BooleanField(
        default=False, help_text="Ask how sure each guess is, on three levels."
    )
    expertise_question = models.CharField(
        max_length=300,
        blank=True,
        help_text="Asked once, and answered from \u201cnot at all\u201d to "
        "\u201cextremely\u201d. For example: How familiar are you with rap?",
    )
    attention_checks = _count(
        0, 0, 20, "Extra rounds that say what to answer. Whoever fails one is not fitted."
    )
    match_shape = models.BooleanField(
        default=True,
        help_text="Deal only those real texts that are shaped like the generated ones.",
    )
    lower_case = models.BooleanField(
        default=True, help_text="Lower-case all texts, so that capitals are no tell."
    )
    masking = models.CharField(
        max_length=10,
        choices=Masking,
        default=Masking.SLURS,
        help_text="The English words to star out.",
    )
    completion_code = models.CharField(
        max_length=50,
        blank=True,
        validators=[RegexValidator(r"\A[A-Za-z0-9_-]*\Z", "Give the code alone, not its link.")],
        help_text="Prolific's code, shown at the end. With one, "
        "only Prolific's link lets people in.",
    )
    corpus = models.CharField(max_length=50, blank=True)  # that its generators learned from
    # Names the cached decks and the audit, so it must change whenever the snippets or design do.
    stock_version = models.UUIDField(default=uuid.uuid4)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.slug

    def clean(self) -> None:
        if self.sudden_death and not self.feedback:
            raise ValidationError(
                {"sudden_death": "It gives answers away, so turn it off when feedback is off."}
            )

    @property
    def path(self) -> str:
        return f"/studies/{self.slug}"

    @property
    def rules(self) -> Rules:
        return Rules(
            self.round_seconds,
            self.rounds,
            self.sudden_death,
            self.practice_rounds,
            self.attention_checks,
        )

    @property
    def is_draft(self) -> bool:
        return self.status == Study.Status.DRAFT

    def counted_games(self) -> "models.QuerySet[Game]":
        return self.games.exclude(origin="") if self.is_draft else self.games.all()

    def has_guesses(self, *, imported: bool = True) -> bool:
        """Even if they have since been withdrawn."""
        if self.pk is None:
            return False
        games = self.counted_games() if imported else self.counted_games().filter(origin="")
        return games.filter(rounds__outcome=Outcome.ANSWERED).exists() or self.withdrawals.exists()

    @property
    def is_frozen(self) -> bool:
        return not self.is_draft and self.has_guesses()
