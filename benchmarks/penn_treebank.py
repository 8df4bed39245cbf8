"""The paper's Table 3: bits per character on the Penn Treebank, flat and hierarchical.

    python -m benchmarks.penn_treebank ptb.zip FOLDER [--scale character] [--epochs 40] [--width 1]

The zip holds Mikolov's ptb.train.txt, ptb.valid.txt and ptb.test.txt. FOLDER keeps the weights,
so that a run can be resumed. `--width` shrinks every layer, for a CPU.
"""

import argparse
import math
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from generation.checkpoints import load_network
from generation.config import Config
from generation.corpus import Corpus, Passage
from generation.evaluation import HeldOut
from generation.networks import best_device
from generation.training import train

# About the 7.6M and 7.5M weights of the paper's two models.
SIZES = {
    "character": {"hidden_size": 776},
    "hierarchical": {"encoder_size": 200, "hidden_size": 800, "decoder_size": 560},
}
SENTENCES_TOGETHER = 20  # when testing: state starts afresh after this many


def read_split(archive: ZipFile, name: str) -> list[str]:
    [member] = [path for path in archive.namelist() if path.endswith(f"ptb.{name}.txt")]
    return [line.strip() for line in archive.read(member).decode().splitlines()]


def config_for(scale: str, epochs: int, width: float) -> Config:
    """A narrow network in a short run gains nothing from dropout, and needs more steps."""
    sizes: dict[str, Any] = {name: round(n * width) for name, n in SIZES[scale].items()}
    schedule: dict[str, Any] = {"epochs": epochs, "patience": epochs, "anneal": True}
    dropout, batch_size = (0.3, 128) if width >= 1 else (0.0, 16)
    return Config(
        scale, dropout=dropout, batch_size=batch_size, learning_rate=3e-3, **schedule, **sizes
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", choices=SIZES, action="append")
    parser.add_argument("--epochs", type=int, default=40)
    parser.add_argument("--width", type=float, default=1.0)
    options = parser.parse_args()
    with ZipFile(options.zip) as archive:
        splits = [read_split(archive, name) for name in ("train", "valid", "test")]
    corpus, test = Corpus(*([Passage(0, lines)] for lines in splits)), splits[2]
    rows = [test[at : at + SENTENCES_TOGETHER] for at in range(0, len(test), SENTENCES_TOGETHER)]
    for scale in options.scale or SIZES:
        config = config_for(scale, options.epochs, options.width)
        progress = train(corpus, config, checkpoint := options.folder / f"{scale}.safetensors")
        network = load_network(checkpoint).to(best_device())
        # As is usual for this benchmark, every sentence's end is one character.
        bits = (
            HeldOut(rows, network.cues).nats(network) / math.log(2) / sum(len(s) + 1 for s in test)
        )
        print(
            f"{scale}: {sum(w.numel() for w in network.parameters()) / 1e6:.1f}M weights, "
            f"{bits:.3f} bits per character after {progress.epoch} epochs "
            f"({progress.seconds:.0f} s on {progress.device})"
        )


if __name__ == "__main__":
    main()
