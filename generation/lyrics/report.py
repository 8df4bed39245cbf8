"""An import's result, for people."""

from collections import Counter

from generation.lyrics.counts import Counts
from generation.lyrics.importing import Ledger
from generation.tabulation import table


def _reasons(heading: str, counts: Counter[str]) -> str:
    return table([heading, "Count"], [(why, f"{n:,}") for why, n in counts.most_common()])


def describe_import(counts: Counts, ledger: Ledger) -> str:
    parts = [f"Read {ledger.lines_read:,} lines from {ledger.files:,} files."]
    reasons = {
        "Songs dropped": ledger.dropped_songs,
        "Lines dropped": ledger.dropped_lines,
        "Cut out of lines": ledger.trimmed,
    }
    parts += [_reasons(heading, found) for heading, found in reasons.items() if found]
    parts.append(
        "Kept {lines:,} lines in {verses:,} verses: {train:,} to train on, {validation:,} to "
        "validate on and {test:,} to test and play.\nThey have {syllables:,} syllables of "
        "{syllable_types:,} types, and {rhyme_keys:,} rhyme keys.".format(
            **vars(counts), **counts.splits
        )
    )
    totals = (counts.songs, counts.artists, counts.words, counts.vocabulary)
    heads = ["Songs", "Artists", "Words", "Vocabulary"]
    parts.append("Table 1\n" + table(heads, [[f"{n:,}" for n in totals]]))
    spreads = {
        "Words/Song": counts.words_per_song,
        "Songs/Artist": counts.songs_per_artist,
        "Words/Artist": counts.words_per_artist,
    }
    rows = [
        [name, *("" if n is None else f"{n:,.2f}" for n in (spread.mean, spread.sd))]
        for name, spread in spreads.items()
    ]
    parts.append("Table 2\n" + table(["Statistic", "Mean", "SD"], rows))
    if counts.collections:
        parts.append(
            f"{counts.collections:,} of the songs are files of many songs without boundaries. "
            "Words/Song and Songs/Artist leave them out."
        )
    return "\n\n".join(parts)
