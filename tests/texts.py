"""Made-up texts of a known shape, which stand in for a researcher's own."""

import csv
from random import Random

_WORDS = [
    a + b + c
    for a in "bdfklmnprst"
    for b in ("a", "ee", "o", "ou")
    for c in ("l", "nd", "rst", "mber")
]


def made_up(count, words=(3, 9), lines=2, seed=0):
    rng = Random(seed)
    return [
        "\n".join(" ".join(rng.choices(_WORDS, k=rng.randint(*words))) for _ in range(lines))
        for _ in range(count)
    ]


def write_snippets(path, **sources):
    with path.open("w", newline="") as file:
        rows = [(text, source) for source, texts in sources.items() for text in texts]
        csv.writer(file).writerows([("text", "source"), *rows])
    return path
