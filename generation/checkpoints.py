"""Networks on disk: one safetensors file that carries its own config and vocabulary."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Protocol

import safetensors.torch
from torch import Tensor

from commons.writing import write_whole
from generation.arithmetic import quantise
from generation.config import Config
from generation.headers import FORMAT, read_header
from generation.networks import Network, build_network
from generation.vocabulary import Vocabulary

_SCALE = ".scale"


class Stored(Protocol):
    config: Config
    vocabulary: Any  # a dataclass

    def state_dict(self) -> Mapping[str, Tensor]: ...


def write_tensors(path: Path, tensors: Mapping[str, Tensor], header: Mapping[str, Any]) -> None:
    on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    # One metadata key, because safetensors writes several in no fixed order.
    metadata = {"barsorbots": json.dumps({**header, "format": FORMAT})}
    write_whole(path, safetensors.torch.save(on_cpu, metadata))


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    header = read_header(path)
    return safetensors.torch.load(path.read_bytes()), header


def save_network(path: Path, network: Stored, training: Mapping[str, Any]) -> None:
    """Store the weights in half precision or in bytes, with a record of how training went."""
    tensors = {}
    for name, weight in network.state_dict().items():
        if network.config.eight_bit and weight.dim() == 2:
            tensors[name], tensors[name + _SCALE] = quantise(weight)
        else:
            tensors[name] = weight.half()
    header = {"config": asdict(network.config), "vocabulary": asdict(network.vocabulary)}
    write_tensors(path, tensors, {**header, "training": training})


def read_weights(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    weights, header = read_tensors(path)
    for name in [name for name in weights if name + _SCALE in weights]:
        weights[name] = weights[name] * weights.pop(name + _SCALE)[:, None]
    return weights, header


def load_network(path: Path) -> Network:
    weights, header = read_weights(path)
    network = build_network(Config(**header["config"]), Vocabulary(**header["vocabulary"]))
    network.load_state_dict(weights)
    return network.eval()
