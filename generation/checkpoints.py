"""Networks on disk: one safetensors file that carries its own config and vocabulary."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from generation.config import Config
from generation.errors import GenerationError
from generation.files import write_whole
from generation.networks import Network, build_network
from generation.vocabulary import Vocabulary

FORMAT = "barsorbots-checkpoint/1"


def write_tensors(path: Path, tensors: Mapping[str, Tensor], header: Mapping[str, Any]) -> None:
    on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    # One metadata key, because safetensors writes several in no fixed order.
    metadata = {"barsorbots": json.dumps({"format": FORMAT, **header})}
    write_whole(path, safetensors.torch.save(on_cpu, metadata))


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})["barsorbots"])
            if header["format"] != FORMAT:
                raise ValueError(f"its format is {header['format']}, not {FORMAT}")
            return {name: file.get_tensor(name) for name in file.keys()}, header  # noqa: SIM118
    except (SafetensorError, OSError, ValueError, KeyError) as error:
        raise GenerationError(f"{path} cannot be read as a checkpoint: {error}") from error


def save_network(path: Path, network: Network, training: Mapping[str, Any]) -> None:
    """Store the weights in half precision, with a record of how training went."""
    header = {
        "config": asdict(network.config),
        "vocabulary": asdict(network.vocabulary),
        "training": training,
    }
    write_tensors(path, {name: w.half() for name, w in network.state_dict().items()}, header)


def load_network(path: Path) -> Network:
    weights, header = read_tensors(path)
    network = build_network(Config(**header["config"]), Vocabulary(**header["vocabulary"]))
    network.load_state_dict(weights)
    return network.eval()
