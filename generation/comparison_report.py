"""Tables 5 and 6 as text."""

from generation.comparison import Comparison
from generation.config import RHYME_FIRST
from generation.control import PAPER_KEYS
from generation.tabulation import table


def _table_5(result: Comparison) -> str:
    rows = [
        (
            name,
            f"{scores.parameters / 1e6:.1f}M",
            f"{scores.bits_per_character:.3f}",
            f"{scores.perplexity:.2f}" if scores.perplexity else "",
        )
        for name, scores in result.generators.items()
    ]
    notes = "Conditioned models are told each line's rhyme key and length bucket."
    if RHYME_FIRST in result.generators:
        notes += f"\n{RHYME_FIRST} is told its exact length, which lowers its figure further."
    return (
        f"Table 5: the test split, {result.held_out_characters:,} characters\n"
        f"{table(['Generator', 'Parameters', 'Bits per character', 'Perplexity'], rows)}\n{notes}"
    )


def _table_6(result: Comparison, key_set: str, heading: str) -> str:
    rows = []
    for name, scores in result.generators.items():
        if control := scores.control:
            rhyming = getattr(control, key_set)
            figures = (f"{rhyming.accuracy:.2%}", f"{rhyming.diversity:.3f}")
            rows.append(
                (name, *figures, f"{rhyming.new_words:.1%}", f"{control.length_difference:+.2f}")
            )
    rows.append(("real verse", "", f"{result.real_diversity[key_set]:.3f}", "", ""))
    heads = ["Generator", "Rhyme accuracy", "Diversity (nats)", "New words", "Length difference"]
    # Length is measured over all keys, so it stands in that table alone.
    width = len(heads) - (key_set != "all_keys")
    return f"{heading}\n{table(heads[:width], [row[:width] for row in rows])}"


def describe_comparison(result: Comparison) -> str:
    parts = [_table_5(result)]
    if any(scores.control for scores in result.generators.values()):
        heading = (
            f"Table 6: all {len(result.lines_by_key):,} rhyme keys by "
            f"{len(result.real_length_by_bucket)} length buckets, {result.lines_per_pairing:,} "
            f"lines each, at temperature {result.temperature}"
        )
        parts.append(_table_6(result, "all_keys", heading))
        if len(result.lines_by_key) > PAPER_KEYS:
            heading = f"The {PAPER_KEYS} commonest keys, as many as the paper tried"
            parts.append(_table_6(result, "commonest_keys", heading))
    return "\n\n".join(parts)
