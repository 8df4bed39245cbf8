"""The folder that holds all writable state, and the secret key inside it."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def open_data_folder() -> Path:
    chosen = os.environ.get("BARSORBOTS_DATA")
    folder = Path(chosen).expanduser().resolve() if chosen else user_data_path("barsorbots")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key_in(folder: Path) -> str:
    """Made on first use, and readable by its owner alone."""
    path = folder / "secret_key"
    with FileLock(folder / "secret_key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
