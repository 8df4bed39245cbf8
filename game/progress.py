"""How a study is going, for its researcher. These are raw counts; the fit gives the estimates."""

from datetime import timedelta
from itertools import accumulate
from typing import Any

from django.db.models import Count, F, Max, Q, QuerySet
from django.utils import timezone

from game.models import Round, Snippet, Study
from game.rules import SCORED, Outcome

_AWAY = timedelta(minutes=2)  # after a round's deadline, before its player counts as gone


def activity(study: Study) -> dict[str, Any]:
    games, now = study.counted_games(), timezone.now()
    answers = Round.objects.filter(game__in=games, outcome=Outcome.ANSWERED, phase__in=SCORED)
    unfinished = games.filter(ended_at=None).annotate(
        reached=Max("rounds__number"), due=Max("rounds__deadline")
    )
    left = list(unfinished.filter(due__lt=now - _AWAY).values_list("reached", flat=True))
    played, fixed = games.filter(origin="").count(), study.rules.fixed_rounds
    gone = accumulate(map(left.count, range(1, fixed)), initial=0)
    return {
        "players": games.values("participant").distinct().count(),
        "playing": unfinished.count() - len(left),
        "guesses": answers.count(),
        "imported": answers.exclude(game__origin="").count(),
        "games": played,
        "finished": games.filter(origin="", ended_at__isnull=False).count(),
        "left": len(left),
        "withdrawn": study.withdrawals.count(),
        "staying": [played - count for count in gone],  # for each round, games not left before it
    }


def stock_levels(study: Study) -> list[dict[str, Any]]:
    playable = Q(use=Snippet.Use.PLAY)
    levels = study.snippets.values(source=F("generator__name"), kind=F("generator__kind")).annotate(
        in_play=Count("id", filter=playable),
        matched=Count("id", filter=playable & Q(matched_to__isnull=False)),
        retired=Count("id", filter=Q(use=Snippet.Use.RETIRED)),
        set_aside=Count("id", filter=Q(use=Snippet.Use.TRAINING)),
    )
    rounds = Round.objects.filter(game__in=study.counted_games(), snippet__isnull=False)
    dealt = dict(rounds.values_list("snippet__generator__name").annotate(Count("id")))
    dealt[None] = dealt.get(None, 0) + rounds.filter(real_snippet__isnull=False).count()
    return [
        {**level, "dealt": dealt.get(level["source"], 0)}
        for level in levels.order_by(F("generator_id").asc(nulls_first=True))
    ]


def by_fooling(study: Study) -> QuerySet[Snippet]:
    """Snippets by how many they fooled, and then by how few they did not."""
    counted = Q(rounds__outcome=Outcome.ANSWERED, rounds__phase__in=SCORED)
    if study.is_draft:
        counted &= Q(rounds__game__origin__gt="")
    return (
        study.snippets.exclude(use=Snippet.Use.TWIN)
        .annotate(
            answers=Count("rounds", filter=counted),
            fooled=Count("rounds", filter=counted & Q(rounds__correct=False)),
        )
        .prefetch_related("generator")
        .order_by("-fooled", "answers", "number")
    )
