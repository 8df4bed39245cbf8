"""Choose the rounds to fit, account for all the others, and say what is missing."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from analysis.errors import AnalysisError

SCALES = ("character", "syllable", "hierarchical")
# The paper's three by two design: generator -> (scale, conditioning).
PAPER_DESIGN = {
    scale + suffix: (scale, conditioning)
    for scale in SCALES
    for suffix, conditioning in (("", "unconditioned"), ("-conditioned", "conditioned"))
}
ORIGINAL_GAME = "original-game"  # the origin of its rounds, once imported
FEWEST_GUESSES_PER_GENERATOR = 5
FEWEST_PARTICIPANTS = 2
MOST_GENERATORS, MOST_PARTICIPANTS = 100, 500_000
FASTEST_MS = 500  # nobody reads even one line sooner
_SCRIPTED_SHARE = 0.9
_PAPER_FEWEST_ANSWERS, _PAPER_LAST_ROUND = 10, 11
_REAL_TEXT, _WITHDREW = "showed real text", "from participants who withdrew"


@dataclass(frozen=True)
class Choices:
    """Which rounds a researcher wants fitted."""

    as_in_paper: bool = False
    fastest_ms: int | None = None  # quicker answers are left out
    paired: bool | None = None  # None: single rounds, or pairs if there is nothing else
    origin: str | None = None
    keep_inattentive: bool = False


@dataclass(frozen=True)
class Sample:
    answers: pd.DataFrame  # the usable rounds, real and generated
    left_out: dict[str, int]  # reason -> rounds; each round is counted under its first reason
    as_in_paper: bool = False
    fastest_ms: int = 0  # quicker answers are left out
    note: str = ""
    is_paired: bool = False
    pairs: "Sample | None" = None  # the paired rounds of a table that has both kinds

    @cached_property
    def rounds(self) -> pd.DataFrame:
        """Those that showed generated text, which the headline model fits."""
        return self.answers[self.answers["generator"] != ""]

    @cached_property
    def generators(self) -> list[str]:
        present = set(self.rounds["generator"].unique())
        papers = [name for name in PAPER_DESIGN if name in present]
        return papers + sorted(present.difference(papers))

    @property
    def absent(self) -> list[str]:
        """Which of the paper's six have no guesses, in a sample that has no other generators."""
        if not (self.generators and PAPER_DESIGN.keys() >= set(self.generators)):
            return []
        return [name for name in PAPER_DESIGN if name not in self.generators]

    @property
    def digest(self) -> str:
        """The same for the same answers, whatever their order or the kind of file."""
        columns = self.answers[["participant", "generator", "correct"]]
        hashes = np.sort(pd.util.hash_pandas_object(columns, index=False).to_numpy())
        return hashlib.sha256(hashes.astype("<u8").tobytes()).hexdigest()


def describe_left_out(left_out: dict[str, int]) -> str:
    return "; ".join(f"{count:,} {reason}" for reason, count in left_out.items()) or "none"


def _exclusions(guesses: pd.DataFrame, choices: Choices) -> dict[str, pd.Series]:
    reasons = {}
    if "withdrawn" in guesses:
        reasons[_WITHDREW] = guesses["withdrawn"].groupby(guesses["participant"]).transform("any")
    if choices.origin is not None:
        reasons[f"played outside {choices.origin}"] = guesses["origin"] != choices.origin
    if "phase" in guesses:
        reasons["were practice"] = guesses["phase"] == "practice"
        reasons["were attention checks"] = checks = guesses["phase"] == "attention"
        failed = checks & (guesses["outcome"] == "answered") & ~guesses["correct"].astype(bool)
        if failed.any() and not choices.keep_inattentive:
            inattentive = guesses["participant"].isin(guesses["participant"][failed])
            reasons["from participants who failed an attention check"] = inattentive
    reasons["timed out"] = guesses["outcome"] == "timeout"
    reasons["were void, because the site was down"] = guesses["outcome"] == "void"
    reasons["still open"] = guesses["outcome"] == "open"
    if choices.as_in_paper:
        if "number" not in guesses:
            raise AnalysisError("The paper preset needs each round's number, in a `number` column.")
        games = [guesses[name] for name in ("participant", "game") if name in guesses]
        answers = (guesses["outcome"] == "answered").groupby(games).transform("sum")
        reasons["in games with under ten answers"] = answers < _PAPER_FEWEST_ANSWERS
        reasons["after round 11"] = guesses["number"] > _PAPER_LAST_ROUND
    other_kind = guesses["paired"] != bool(choices.paired)
    reasons["showed one snippet" if choices.paired else "showed two snippets"] = other_kind
    if fastest := choices.fastest_ms:
        reasons[f"answered in under {fastest} ms"] = guesses["response_ms"] < fastest
    return reasons


def _check_size(sample: Sample) -> None:
    counts = sample.rounds["generator"].value_counts()
    participants = sample.rounds["participant"].nunique()
    if len(counts) > MOST_GENERATORS or participants > MOST_PARTICIPANTS:
        raise AnalysisError(
            f"The fit takes up to {MOST_GENERATORS} generators and {MOST_PARTICIPANTS:,} "
            f"participants. This table has {len(counts):,} and {participants:,}."
        )
    needs = []
    if participants < FEWEST_PARTICIPANTS:
        needs.append(f"answers from {FEWEST_PARTICIPANTS} participants (it has {participants})")
    if counts.empty or counts.min() < FEWEST_GUESSES_PER_GENERATOR:
        thin = [
            f"{name} has {counts.get(name, 0)}"
            for name in sample.generators + sample.absent
            if counts.get(name, 0) < FEWEST_GUESSES_PER_GENERATOR
        ]
        needs.append(
            f"{FEWEST_GUESSES_PER_GENERATOR} answers for each generator "
            f"({', '.join(thin) or 'none has any'})"
        )
    if needs:
        raise AnalysisError(
            f"Too little data. The fit uses answered rounds that showed generated text, and needs "
            f"{' and '.join(needs)}. Rounds left out: {describe_left_out(sample.left_out)}."
        )


def _with_experience(guesses: pd.DataFrame) -> pd.DataFrame:
    """Number a participant's rounds on through their games, which count in the table's order."""
    if "number" not in guesses or "game" not in guesses:
        return guesses.assign(experience=guesses["number"]) if "number" in guesses else guesses
    games = guesses.groupby(["participant", "game"], sort=False)
    lengths = games["number"].max()
    earlier = (lengths.groupby(level="participant").cumsum() - lengths).to_numpy()
    return guesses.assign(experience=guesses["number"] + earlier[games.ngroup()])


def _on_origins(answers: pd.DataFrame) -> str:
    counts = answers["origin"].value_counts() if "origin" in answers else {}
    listed = ", ".join(f"{count:,} from {origin}" for origin, count in counts.items())
    return f"The answers were collected in several studies ({listed})." * (len(counts) > 1)


def _select(guesses: pd.DataFrame, choices: Choices, note: str = "") -> Sample:
    kept, left_out = pd.Series(True, index=guesses.index), {}
    for reason, excluded in _exclusions(guesses, choices).items():
        if count := int((kept & excluded).sum()):
            left_out[reason] = count
        kept &= ~excluded
    if real := int((kept & (guesses["generator"] == "")).sum()):
        left_out[_REAL_TEXT] = real
    answers = guesses[kept]
    note = f"{note} {_on_origins(answers)}".strip()
    sample = Sample(
        answers, left_out, choices.as_in_paper, choices.fastest_ms or 0, note, bool(choices.paired)
    )
    _check_size(sample)
    return sample


def _select_timely(guesses: pd.DataFrame, choices: Choices) -> Sample:
    if "response_ms" not in guesses:
        return _select(guesses, replace(choices, fastest_ms=0))
    if choices.fastest_ms is not None or choices.as_in_paper:
        return _select(guesses, choices)
    try:
        return _select(guesses, replace(choices, fastest_ms=FASTEST_MS))
    except AnalysisError:
        # With no people's answers to spoil, the table is a script's, and is fitted as that.
        share = (guesses["response_ms"].dropna() < FASTEST_MS).mean()
        if not share > _SCRIPTED_SHARE:
            raise
        note = (
            f"{share:.0%} of the answers took under {FASTEST_MS} ms, and too few others are left. "
            "They are all fitted: either a script played, or the times are not in milliseconds."
        )
        return _select(guesses, choices, note)


def _checked_origin(guesses: pd.DataFrame, choices: Choices) -> str | None:
    origins = sorted(guesses["origin"].unique()) if "origin" in guesses else []
    if choices.origin is None:
        return ORIGINAL_GAME if choices.as_in_paper and ORIGINAL_GAME in origins else None
    if choices.origin not in origins:
        raise AnalysisError(
            f"No round is from {choices.origin!r}. Origins: {', '.join(origins) or 'none'}."
        )
    return choices.origin


def choose_sample(guesses: pd.DataFrame, *, deleted: int = 0, **wishes: Any) -> Sample:
    """`wishes` are the fields of `Choices`. `deleted` counts rounds that were withdrawn."""
    choices, guesses = Choices(**wishes), _with_experience(guesses)
    choices = replace(choices, origin=_checked_origin(guesses, choices))
    has_pairs = choices.paired is None and guesses["paired"].any()
    if has_pairs and not ((guesses["generator"] != "") & ~guesses["paired"]).any():
        choices, has_pairs = replace(choices, paired=True), False
    sample = _select_timely(guesses, choices)
    if has_pairs and not choices.as_in_paper:
        with suppress(AnalysisError):  # too few: they are still counted as left out
            pairs = _select(guesses, replace(choices, paired=True, fastest_ms=sample.fastest_ms))
            sample = replace(sample, pairs=pairs)
    if deleted:
        sample.left_out[_WITHDREW] = sample.left_out.get(_WITHDREW, 0) + deleted
    return sample
