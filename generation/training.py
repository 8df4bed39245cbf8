"""The one training loop: Adam, early stopping, and a progress file that survives a kill."""

import hashlib
import json
import math
import time
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from tqdm import tqdm

from generation.batches import Batch, encode_line, group_rows
from generation.checkpoints import read_tensors, save_network, write_tensors
from generation.config import Config
from generation.corpus import Corpus, cut_snippets
from generation.errors import GenerationError
from generation.evaluation import bits_per_character
from generation.files import write_whole
from generation.networks import Network, build_network
from generation.vocabulary import Vocabulary

SAVE_EVERY_STEPS = 200
_WARM_UP, _COOL_DOWN = 0.01, 0.5  # shares of the whole run


@dataclass
class Progress:
    run: str  # a hash of the config and the corpus: only the same run is resumed
    step: int = 0  # within the current epoch
    cpu_seconds: float = 0.0
    validation_bits: list[float] = field(default_factory=list)  # per character, after each epoch

    @property
    def epoch(self) -> int:
        return len(self.validation_bits)

    @property
    def epochs_since_best(self) -> int:
        return min(range(self.epoch), key=lambda back: self.validation_bits[-1 - back], default=0)


def _learning_rate(config: Config, share_done: float) -> float:
    if not config.anneal:
        return config.learning_rate
    return config.learning_rate * min(share_done / _WARM_UP, 1, (1 - share_done) / _COOL_DOWN)


def _has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu._is_avx512_bf16_supported())


def _take_step(network: Network, optimiser: torch.optim.Adam, batch: Batch, rate: float) -> float:
    optimiser.param_groups[0]["lr"] = rate
    device = network.device
    with torch.autocast(device.type, torch.bfloat16, enabled=_has_fast_bfloat16(device)):
        # Per snippet, not per unit: batches are sorted by length, and every unit counts alike.
        loss = network(batch).mean()
    optimiser.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), 25.0)
    optimiser.step()
    return float(loss.detach())


def _save(path: Path, network: Network, optimiser: torch.optim.Adam, progress: Progress) -> None:
    tensors = {f"network/{name}": weight for name, weight in network.state_dict().items()}
    for index, moments in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": moment for name, moment in moments.items()}
    write_tensors(path, tensors, {"progress": asdict(progress)})


def _resume(path: Path, network: Network, optimiser: torch.optim.Adam, run: str) -> Progress:
    if not path.exists():
        return Progress(run)
    tensors, header = read_tensors(path)
    if header["progress"]["run"] != run:
        raise GenerationError(
            f"{path} holds unfinished training with other settings or another corpus. "
            "Repeat that command to finish it, or delete the file to start again."
        )
    parts: dict[str, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in tensors.items():
        owner, name = key.split("/")
        parts[owner][name] = tensor
    network.load_state_dict(parts.pop("network"))
    state = {int(index): moments for index, moments in parts.items()}
    optimiser.load_state_dict({**optimiser.state_dict(), "state": state})
    return Progress(**header["progress"])


def train(corpus: Corpus, config: Config, checkpoint: Path) -> Progress:
    """Train one generator, or finish an interrupted run. The best epoch becomes `checkpoint`."""
    validation = [snippet.lines for snippet in cut_snippets(corpus.validation, Random(0))]
    if not validation or not any(cut_snippets(corpus.train, Random(0))):
        raise GenerationError("The corpus needs verses of four lines to train and to validate on.")
    lines = [line for verse in corpus.train for line in verse.lines]
    vocabulary = Vocabulary.learn(lines, config)
    encoded = {line: encode_line(line, vocabulary) for line in lines}

    torch.manual_seed(config.seed)
    network = build_network(config, vocabulary).to("cuda" if torch.cuda.is_available() else "cpu")
    optimiser = torch.optim.Adam(network.parameters(), weight_decay=config.weight_decay, fused=True)
    # An earlier checkpoint stays in place, and in use, until this run is finished.
    progress_file, best = checkpoint.with_suffix(".progress"), checkpoint.with_suffix(".best")
    run = hashlib.sha256(json.dumps([asdict(config), lines]).encode()).hexdigest()
    progress = _resume(progress_file, network, optimiser, run)
    clock_zero = time.process_time() - progress.cpu_seconds

    while progress.epoch < config.epochs and progress.epochs_since_best < config.patience:
        rng = Random(f"{config.seed}/{progress.epoch}")
        rows = [[encoded[line] for line in cut.lines] for cut in cut_snippets(corpus.train, rng)]
        groups = group_rows(rows, config.batch_size, rng)
        seeds = [rng.getrandbits(32) for _ in groups]  # so that dropout repeats after a resume
        label = f"{config.generator}, epoch {progress.epoch + 1} of {config.epochs}"
        network.train()
        with tqdm(desc=label, total=len(groups), initial=progress.step, mininterval=1) as bar:
            for step in range(progress.step, len(groups)):
                torch.manual_seed(seeds[step])
                rate = _learning_rate(
                    config, (progress.epoch + (step + 0.5) / len(groups)) / config.epochs
                )
                loss = _take_step(network, optimiser, Batch.of(groups[step], network.device), rate)
                if not math.isfinite(loss):
                    raise GenerationError(f"Training {config.generator} diverged.")
                progress.step, progress.cpu_seconds = step + 1, time.process_time() - clock_zero
                if progress.step % SAVE_EVERY_STEPS == 0:
                    _save(progress_file, network, optimiser, progress)
                bar.update()
            progress.step = 0
            progress.validation_bits.append(bits_per_character(network, validation))
            bar.set_postfix_str(f"{progress.validation_bits[-1]:.3f} bits per character held out")
        if progress.epochs_since_best == 0:
            save_network(best, network, asdict(progress))
        _save(progress_file, network, optimiser, progress)

    write_whole(checkpoint, best.read_bytes())  # a copy, so that a kill here can be resumed too
    progress_file.unlink()
    best.unlink()
    return progress
