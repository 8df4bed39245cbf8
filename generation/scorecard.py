"""Evaluate a corpus's networks, and save the tables, the numbers behind them, and their plots."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

from commons.writing import write_whole
from generation.comparison import compare
from generation.comparison_plots import save_plots
from generation.comparison_report import describe_comparison
from generation.config import GENERATORS, NEXT_LINE_MODELS, PHONEME
from generation.corpus import Corpus
from generation.next_line.evaluation import evaluate
from generation.next_line.report import describe_next_line, plot_phonemes

FORMAT = "barsorbots-evaluation/1"


def write_scorecard(
    corpus: Corpus,
    checkpoints: Mapping[str, Path],
    folder: Path,
    *,
    lines_per_pairing: int,
    prompts: int,
    seed: int,
) -> tuple[dict[str, Any], str]:
    """The numbers, and the tables as text."""
    folder.mkdir(parents=True, exist_ok=True)  # fails now, not after the work
    generators, writers = (
        {name: path for name, path in checkpoints.items() if name in kind}
        for kind in (GENERATORS, NEXT_LINE_MODELS)
    )
    corpus.prepare_sounds()
    comparison = generators and compare(
        corpus, generators, lines_per_pairing=lines_per_pairing, seed=seed
    )
    next_line = writers and evaluate(corpus, writers, count=prompts, seed=seed)

    for stem, suffix in product(("table5", "table6", "phonemes"), ("png", "svg")):
        (folder / f"{stem}.{suffix}").unlink(missing_ok=True)  # an earlier run's
    numbers, tables = {"format": FORMAT, "seed": seed, "generators": {}}, []
    if comparison:
        numbers |= asdict(comparison)
        tables.append(describe_comparison(comparison))
        save_plots(comparison, folder)
    if next_line:
        numbers["next_line"] = asdict(next_line)
        tables.append(describe_next_line(next_line))
    if PHONEME in writers:
        plot_phonemes(writers[PHONEME], folder / "phonemes")
    text = "\n\n".join(tables)
    write_whole(folder / "evaluation.json", json.dumps(numbers, indent=1).encode())
    write_whole(folder / "tables.txt", f"{text}\n".encode())
    return numbers, text
