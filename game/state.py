"""A game as it is held in memory while it is played. Model instances are too slow for this."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from game.rules import Author, Outcome


class Card(NamedTuple):
    """A snippet, as players see it."""

    lines: list[str]
    generator: str | None
    credit: str
    rhymes: list[list[int]]


@dataclass(slots=True)
class RoundState:
    """Its fields are columns of `Round`."""

    id: str
    game_id: str
    number: int
    phase: str
    dealt_at: datetime
    deadline: datetime
    snippet_id: int | None = None
    real_snippet_id: int | None = None
    real_first: bool | None = None
    asked: str = ""
    outcome: str = Outcome.OPEN
    guess: str = ""
    correct: bool | None = None
    confidence: int | None = None
    response_ms: int | None = None
    score: int | None = None

    @property
    def is_open(self) -> bool:
        return self.outcome == Outcome.OPEN

    def facing(self, author: Author) -> Author:
        """Players speak of the first text, and records of the snippet. This converts either way."""
        return author.other if self.real_first else author


@dataclass(slots=True)
class GameState:
    id: str
    key: str  # its player's
    study_id: int
    participant_id: int
    is_recruit: bool
    version: int  # a save succeeds only if the database still has this one
    best: int | None  # the participant's, on the leaderboard
    best_at: datetime | None
    ended_at: datetime | None
    score: int = 0
    rounds: list[RoundState] = field(default_factory=list)
    voided: list[int] = field(default_factory=list)  # the numbers of rounds that an outage spoiled
    history: list[bool | None] = field(default_factory=list)  # of the other closed ones
    # Snippets, in all of the participant's games.
    seen: set[int | None] = field(default_factory=set)
    # What has yet to be saved
    unsaved: list[RoundState] = field(default_factory=list)
    follows: "GameState | None" = None  # for a game that is itself new
    has_new_best: bool = False
    has_changed: bool = False

    @property
    def over(self) -> bool:
        return self.ended_at is not None

    def successor(self, game_id: str) -> "GameState":
        same = (self.key, self.study_id, self.participant_id, self.is_recruit)
        return GameState(
            game_id, *same, 0, self.best, self.best_at, None, seen=self.seen, follows=self
        )

    def place(self, number: int) -> int:
        """A round's number for the player and the rules. A void round is played again."""
        return number - sum(void < number for void in self.voided) if self.voided else number

    def count(self, closed: RoundState) -> None:
        self.score = closed.score or 0
        if closed.outcome == Outcome.VOID:
            self.voided.append(closed.number)
        else:
            self.history.append(closed.correct)
