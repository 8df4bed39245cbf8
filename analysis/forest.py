"""The paper's section 5.2: which features tell generators apart, and which sway players."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold

from analysis.errors import AnalysisError
from analysis.odds import odds_ratios
from analysis.sample import SCALES
from analysis.summary import interval

FEWEST_SNIPPETS, FEWEST_ANSWERS = 20, 100
MOST_SNIPPETS = 50_000
_TREES, _FOLDS, _SHUFFLES, _SMALLEST_LEAF = 300, 5, 10, 3


def labelled_snippets(snippets: pd.DataFrame) -> pd.Series:
    """Each distinct text's generator: the unconditioned scales if it has them, or else all.

    A text counts once, or the forest would be tested on copies of what it had learned.
    """
    generated = snippets.loc[(snippets["generator"] != "") & (snippets["text"].str.strip() != "")]
    counts = generated.drop_duplicates(["generator", "text"])["generator"].value_counts()
    enough = sorted(counts.index[counts >= FEWEST_SNIPPETS])
    classes = scales if len(scales := [s for s in SCALES if s in enough]) > 1 else enough
    if len(classes) < 2:
        found = ", ".join(f"{name} has {count:,}" for name, count in counts.head(5).items())
        raise AnalysisError(
            f"It takes two generators with {FEWEST_SNIPPETS} different texts each, but "
            f"{found or 'there is no generated text'}."
        )
    chosen = generated[generated["generator"].isin(classes)].drop_duplicates(["generator", "text"])
    by_text = chosen.drop_duplicates("text", keep=False).set_index("text")["generator"].sort_index()
    return by_text.astype(pd.CategoricalDtype(classes))


def _standardised(features: pd.DataFrame) -> pd.DataFrame:
    return (features - features.mean()) / features.std().replace(0, 1)


def _forest(trees: int, seed: int, **options: Any) -> RandomForestClassifier:
    return RandomForestClassifier(
        trees, min_samples_leaf=_SMALLEST_LEAF, random_state=seed, n_jobs=-1, **options
    )


def _importances(values: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    """The held-out accuracy lost by shuffling each feature: [shuffles, features]"""
    rng, width = np.random.default_rng(seed), values.shape[1]
    lost = np.zeros((_SHUFFLES, width))
    for known, held_out in StratifiedKFold(_FOLDS, shuffle=True, random_state=seed).split(
        values, labels
    ):
        forest = _forest(_TREES // 3, seed).fit(values[known], labels[known])
        shuffled = np.tile(values[held_out], (_SHUFFLES, width, 1, 1))
        for feature in range(width):
            shuffled[:, feature, :, feature] = rng.permuted(
                shuffled[:, feature, :, feature], axis=1
            )
        guessed = forest.predict(shuffled.reshape(-1, width)).reshape(_SHUFFLES, width, -1)
        right = (forest.predict(values[held_out]) == labels[held_out]).sum()
        lost += right - (guessed == labels[held_out]).sum(axis=2)
    return lost / len(values)


def tell_apart(features: pd.DataFrame, labels: pd.Series, seed: int) -> dict[str, Any]:
    """`features` and `labels` have a row for each text. The first class is the reference."""
    values, codes = features.to_numpy(), labels.cat.codes.to_numpy()
    lost = dict(zip(features, _importances(values, codes, seed).T, strict=True))
    reference, *others = labels.cat.categories
    scaled = _standardised(features)
    return {
        "snippets": labels.value_counts(sort=False).to_dict(),
        "out_of_bag_accuracy": round(
            _forest(_TREES, seed, oob_score=True).fit(values, codes).oob_score_, 4
        ),
        "largest_class_share": round(float(labels.value_counts(normalize=True).max()), 4),
        "importances": {
            n: interval(lost[n]) for n in sorted(lost, key=lambda n: -np.median(lost[n]))
        },
        "means": features.groupby(labels).mean().round(4).T.to_dict(),
        "reference": reference,
        "odds_ratios": {
            name: odds_ratios(scaled[pair], labels[pair] == name)
            for name, pair in ((name, labels.isin([reference, name])) for name in others)
        },
    }


def said_real(features: pd.DataFrame, answers: pd.DataFrame) -> dict[str, Any] | None:
    """What makes a player say "real", among texts that are alike in whether they are."""
    is_real = answers["generator"] == ""
    outcome = is_real == answers["correct"]
    if len(answers) < FEWEST_ANSWERS or outcome.nunique() < 2:
        return None
    predictors = _standardised(features.loc[answers["text"]]).assign(is_real=is_real.to_numpy())
    ratios = odds_ratios(predictors, outcome, (answers["participant"], answers["text"]))
    return {"guesses": len(answers), "odds_ratios": {name: ratios[name] for name in features}}
