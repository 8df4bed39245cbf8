"""A study's files: the export with its codebook, and the payment file, which is kept apart."""

from pathlib import Path
from typing import Any

from analysis.codebook import codebook
from analysis.export import write_csv, write_export
from commons.progress import progress
from commons.writing import replacing, write_whole
from game.export import PAYMENT_COLUMNS, payment_rows, round_rows
from game.models import Snippet, Study
from game.models.study import DESIGN_FIELDS

# Where a model ran, and the code that pays, are no business of a reader's.
_PRIVATE = {"completion_code", "endpoint", "key_variable"}


def _about(study: Study) -> dict[str, Any]:
    retired = study.snippets.filter(use=Snippet.Use.RETIRED).order_by("number")
    generators = study.generators.order_by("id").values(
        "name", "kind", "checkpoint_sha256", "decoding", "rejections"
    )
    return {
        "study": study.slug,
        "settings": {name: getattr(study, name) for name in DESIGN_FIELDS if name not in _PRIVATE},
        "generators": [
            g | {"decoding": {k: v for k, v in g["decoding"].items() if k not in _PRIVATE}}
            for g in generators
        ],
        "retired_snippets": list(retired.values_list("number", flat=True)),
        "participants_withdrawn": study.withdrawals.count(),
    }


def codebook_beside(path: Path) -> Path:
    return path.with_name(f"{path.stem}.codebook.md")


def export_study(study: Study, path: Path) -> int:
    rounds = write_export(progress(round_rows(study), "Exporting rounds"), path)
    write_whole(codebook_beside(path), codebook(_about(study)).encode())
    return rounds


def export_payments(study: Study, path: Path) -> None:
    with replacing(path) as partial:
        write_csv(payment_rows(study), partial, PAYMENT_COLUMNS)
