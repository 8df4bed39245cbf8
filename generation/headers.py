"""What a checkpoint says about itself, which can be read without torch."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from generation.errors import GenerationError

FORMAT = "barsorbots-checkpoint/2"
_READABLE = ("barsorbots-checkpoint/1", FORMAT)  # 2 added eight-bit weights, and config fields


def read_header(path: Path) -> dict[str, Any]:
    try:
        with safe_open(path, "numpy") as file:
            header: dict[str, Any] = json.loads((file.metadata() or {})["barsorbots"])
        if header["format"] not in _READABLE:
            raise ValueError(f"its format is {header['format']}, not {FORMAT}")
    except (SafetensorError, OSError, ValueError, KeyError) as error:
        raise GenerationError(f"{path} cannot be read as a checkpoint: {error}") from error
    return header
