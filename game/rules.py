"""The rules of play, as pure functions. The clock is always passed in."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from random import Random
from typing import NamedTuple

CONFIDENCE = {1: "guessing", 2: "fairly sure", 3: "certain"}
EXPERTISE = {1: "not at all", 2: "slightly", 3: "moderately", 4: "very", 5: "extremely"}
_MILLISECOND = timedelta(milliseconds=1)


class Author(StrEnum):
    REAL = "real"
    GENERATED = "generated"

    @property
    def other(self) -> "Author":
        return Author.GENERATED if self == Author.REAL else Author.REAL


class Phase(StrEnum):
    PRACTICE = "practice"
    MAIN = "main"
    ATTENTION = "attention"
    SUDDEN_DEATH = "sudden_death"


SCORED = (Phase.MAIN, Phase.SUDDEN_DEATH)


class Outcome(StrEnum):
    OPEN = "open"
    ANSWERED = "answered"
    TIMEOUT = "timeout"
    VOID = "void"  # it ran out while the site was down


class Verdict(NamedTuple):
    outcome: Outcome
    guess: Author | None = None  # a late guess is not kept
    correct: bool | None = None  # a timeout is neither right nor wrong


@dataclass(frozen=True)
class Rules:
    """Practice comes first, then the main rounds with any checks among them, then sudden death."""

    round_seconds: int = 15
    rounds: int = 10
    sudden_death: bool = True
    practice_rounds: int = 0
    attention_checks: int = 0

    @property
    def fixed_rounds(self) -> int:
        return self.practice_rounds + self.rounds + self.attention_checks

    def deadline(self, dealt_at: datetime) -> datetime:
        return dealt_at + timedelta(seconds=self.round_seconds)

    def phase(self, number: int, game: str) -> Phase:
        """Each game has its checks in places of its own, so that nobody can pass them on."""
        if number > self.fixed_rounds:
            return Phase.SUDDEN_DEATH
        if number <= self.practice_rounds:
            return Phase.PRACTICE
        places = range(self.practice_rounds + 1, self.fixed_rounds + 1)
        checks = Random(game).sample(places, self.attention_checks) if self.attention_checks else ()
        return Phase.ATTENTION if number in checks else Phase.MAIN

    def ends_game(self, number: int, correct: bool | None) -> bool:
        if self.sudden_death:
            return number > self.fixed_rounds and not correct
        return number >= self.fixed_rounds


def is_late(deadline: datetime, now: datetime) -> bool:
    return now > deadline


def judge(*, truth: Author, guess: Author | None, deadline: datetime, now: datetime) -> Verdict:
    """How an open round stands at `now`, given the player's guess or the lack of one."""
    if is_late(deadline, now):
        return Verdict(Outcome.TIMEOUT)
    if guess is None:
        return Verdict(Outcome.OPEN)
    return Verdict(Outcome.ANSWERED, guess, guess == truth)


def milliseconds(span: timedelta) -> int:
    return max(span // _MILLISECOND, 0)
