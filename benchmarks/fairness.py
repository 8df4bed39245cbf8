"""What shape gives away on rounds dealt from a study, by a classifier that the matching never met.

python -m benchmarks.fairness STUDY...  (it reads the site in BARSORBOTS_DATA, and stores nothing)
"""

import os
import string
import sys
from dataclasses import replace
from random import Random
from typing import Any

import django
import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedGroupKFold, cross_val_score

from game.dealing import Dealer, Decks

GAMES, ROUNDS = 500, 12


def shape(text: str) -> list[Any]:
    """Written apart from the product's own features, on purpose."""
    words = [len(line.split()) for line in text.split("\n")]
    counts = [
        sum(map(test, text)) for test in (str.isdigit, str.isupper, string.punctuation.__contains__)
    ]
    sizes = [
        len(words),
        sum(words),
        np.mean(words),
        np.std(words),
        min(words),
        max(words),
        len(text),
    ]
    return [*sizes, len(text) / sum(words), *counts, *map(text.count, string.punctuation)]


def accuracy(decks: Decks, texts: dict[int, str]) -> str:
    dealer, dealt = Dealer(Random(0)), list[int]()
    for _ in range(GAMES):
        seen: set[int | None] = set()
        for _ in range(ROUNDS):
            seen.update(snippet := dealer.deal(decks, seen))
            dealt += snippet
    forest = RandomForestClassifier(300, min_samples_leaf=5, n_jobs=2, random_state=0)
    folds = StratifiedGroupKFold(5, shuffle=True, random_state=0)  # no text is on both sides
    shapes, is_real = [shape(texts[each]) for each in dealt], np.isin(dealt, decks.real)
    scores = cross_val_score(
        forest, shapes, is_real, groups=dealt, cv=folds, scoring="balanced_accuracy"
    )
    return f"{scores.mean():.1%} with {len(decks.real):,} real texts"


def main(slugs: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "barsorbots.settings"
    django.setup()
    from barsorbots.auditing import audit
    from barsorbots.management.base import open_study
    from game.stock import decks_of

    for study in map(open_study, slugs):
        texts, decks = dict(study.snippets.values_list("id", "text")), decks_of(study)
        pool = list(study.snippets.filter(generator=None, use="play").values_list("id", flat=True))
        Random(0).shuffle(pool)
        print(f"{study.slug}, unmatched: {accuracy(replace(decks, real=pool, matched=()), texts)}")
        print(f"{study.slug}, as dealt: {accuracy(decks, texts)}")
        print(f"{study.slug}, audit_study: {audit(study)['shape_accuracy']:.1%}")


if __name__ == "__main__":
    main(sys.argv[1:])
