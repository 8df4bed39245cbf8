"""What is stored. The database is the only truth; caches can always be rebuilt from it."""

from game.models.jobs import Job
from game.models.outages import Heartbeat, Outage
from game.models.play import BestScore, Game, Participant, Player, Round, Withdrawal
from game.models.stock import Artifact, Generator, Snippet
from game.models.study import Study

__all__ = [
    "Artifact",
    "BestScore",
    "Game",
    "Generator",
    "Heartbeat",
    "Job",
    "Outage",
    "Participant",
    "Player",
    "Round",
    "Snippet",
    "Study",
    "Withdrawal",
]
