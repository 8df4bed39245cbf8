"""Checkpoints and corpora, in the database under their hashes, so that any worker can get them."""

import gzip
from pathlib import Path

from django.conf import settings

from barsorbots.errors import StudyError
from barsorbots.storage import workspace
from commons.writing import write_whole
from game.models import Artifact
from generation.config import BUILT_IN
from generation.fixtures import sha256_of


def _shipped() -> list[Path]:
    return list(map(workspace().fixtures.checkpoint, BUILT_IN))


def share(path: Path) -> str:
    digest = sha256_of(path)
    if path not in _shipped() and not Artifact.objects.filter(pk=digest).exists():
        artifact = Artifact(digest, gzip.compress(path.read_bytes(), compresslevel=1))
        Artifact.objects.bulk_create([artifact], ignore_conflicts=True)
    return digest


def fetch(digest: str) -> Path:
    cached = settings.DATA_DIR / "cache" / digest
    for path in (cached, *_shipped()):
        if path.exists() and sha256_of(path) == digest:
            return path
    if not (artifact := Artifact.objects.filter(pk=digest).first()):
        raise StudyError(f"The file that it was made with ({digest[:12]}) is not in the database.")
    write_whole(cached, gzip.decompress(artifact.content))
    return cached
