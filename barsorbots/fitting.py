"""Fit a table of guesses, with what only their study knows about them."""

from pathlib import Path
from typing import Any

import pandas as pd
from django.db.models import Sum

from analysis.sample import Sample, choose_sample
from barsorbots.auditing import shape_for_report
from game.models import Snippet, Study


def sample_of(guesses: pd.DataFrame, study: Study | None, **wishes: Any) -> Sample:
    deleted = study.withdrawals.aggregate(total=Sum("rounds", default=0))["total"] if study else 0
    return choose_sample(guesses, deleted=deleted, **wishes)


def fit_sample(
    sample: Sample, study: Study | None, folder: Path, **settings: Any
) -> dict[str, Any]:
    from analysis.report import analyse  # slow to import, so bad input is refused before it

    if study:
        origins = sample.answers["origin"].unique()
        retired = study.snippets.filter(use=Snippet.Use.RETIRED).count()
        settings["study"] = shape_for_report(study, origins[0] if len(origins) == 1 else None) | {
            "retired": retired
        }
    return analyse(sample, folder, **settings)
