"""What an audit's measures mean for a study, in words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

Findings = dict[str, Any]  # as `measure_tells` gives them

FAIR = 0.55  # the most that shape may tell
THIN_STOCK = 50  # snippets; with fewer, a result says more about them than about their source
_MOST_NAMED = 5


def _some(items: Sequence[object]) -> str:
    more = f" and {len(items) - _MOST_NAMED:,} more" if len(items) > _MOST_NAMED else ""
    return ", ".join(map(str, items[:_MOST_NAMED])) + more


def _tells_in_words(found: Findings) -> str:
    tells = [
        "{feature} (real {real:g}, generated {generated:g})".format(**tell)
        for tell in found["tells"]
    ]
    return f" Tells: {_some(tells)}." * bool(tells)


def _figure(found: Findings) -> str:
    return (
        f"{found['shape_accuracy']:.1%} of the time (standard error "
        f"{100 * found['standard_error']:.1f} points)"
    )


def shape_finding(where: str, found: Findings) -> str:
    return (
        f"On {where}, a classifier that sees only shape is right "
        f"{_figure(found)}.{_tells_in_words(found)}"
    )


def shape_warnings(tells: Findings | None, pool: int, *, is_matched: bool) -> Iterator[str]:
    if tells and tells["shape_accuracy"] > FAIR:
        cause = (
            f"The pool of {pool:,} real texts is too small, "
            "or too unlike the generated ones, to match them. Add real texts of their shape."
            if is_matched
            else "Shape matching is off."
        )
        yield (
            f"Shape alone gives the answer away {_figure(tells)}; "
            f"a fair test is at most {FAIR:.0%}. {cause}{_tells_in_words(tells)}"
        )
    elif tells:
        for name, own in tells["generators"].items():
            if own["shape_accuracy"] - 2 * own["standard_error"] > FAIR:
                yield f"Shape alone gives {name} away {_figure(own)}.{_tells_in_words(own)}"


def stock_warnings(decks: Mapping[str, int], needed: int) -> Iterator[str]:
    """`decks` has each source's size, the real one's under "". A game has `needed` rounds."""
    if not decks[""] or len(decks) == 1:
        yield f"It cannot be played until it has {'generated' if decks[''] else 'real'} texts."
        return
    if thin := [
        f"{source or 'real'} has {size:,}" for source, size in decks.items() if size < THIN_STOCK
    ]:
        yield (
            f"Thin stock: {_some(thin)}. With under {THIN_STOCK} snippets, "
            "a result says little about their source."
        )
    if min(decks.values()) < needed:
        yield f"A game may end before its {needed} rounds, since nobody sees a snippet twice."


def snippet_warnings(what: str, by_source: Mapping[str, Sequence[int]]) -> Iterator[str]:
    if numbers := sorted(number for found in by_source.values() for number in found):
        yield f"{what}: snippet{'s' * (len(numbers) > 1)} {_some(numbers)}."
