"""The rules of play, as pure functions. The clock is always passed in."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum


class Author(StrEnum):
    REAL = "real"
    GENERATED = "generated"


class Outcome(StrEnum):
    OPEN = "open"
    ANSWERED = "answered"
    TIMEOUT = "timeout"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    guess: Author | None = None  # a late guess is not kept
    correct: bool | None = None  # a timeout is neither right nor wrong


@dataclass(frozen=True)
class Rules:
    round_seconds: int = 15
    safe_rounds: int = 10

    def deadline(self, dealt_at: datetime) -> datetime:
        return dealt_at + timedelta(seconds=self.round_seconds)

    def is_sudden_death(self, number: int) -> bool:
        return number > self.safe_rounds

    def ends_game(self, number: int, correct: bool | None) -> bool:
        return self.is_sudden_death(number) and not correct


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
    return max(span // timedelta(milliseconds=1), 0)
