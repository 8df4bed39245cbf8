"""The one training loop: Adam, early stopping, and a progress file that survives a kill."""

import hashlib
import json
import math
import time
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import torch
from filelock import FileLock, Timeout
from torch import Tensor
from tqdm import tqdm

from generation.checkpoints import read_tensors, save_network, write_tensors
from generation.config import NEXT_LINE_MODELS, Config
from generation.corpus import Corpus, cut_snippets
from generation.errors import GenerationError
from generation.headers import read_header
from generation.lessons import SnippetCourse
from generation.networks import Network, best_device
from generation.next_line.course import NextLineCourse
from generation.next_line.glove import WordVectors
from generation.next_line.networks import NextLineNetwork

SAVE_EVERY_SECONDS = 30.0
_WARM_UP, _COOL_DOWN = 0.01, 0.5  # shares of the whole run


@dataclass
class Progress:
    run: str  # a hash of the config and the corpus: only the same run is resumed
    held_out: str  # the corpus's `held_out_digest`
    device: str = "cpu"
    step: int = 0  # within the current epoch
    seconds: float = 0.0
    validation_bits: list[float] = field(default_factory=list)  # per `loss_unit`, by epoch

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


class _Learner:
    """A network with its optimiser, in mixed precision where the processor has it."""

    def __init__(self, network: Network | NextLineNetwork) -> None:
        self.network = network
        decay = network.config.weight_decay
        self.optimiser = torch.optim.Adam(network.parameters(), weight_decay=decay, fused=True)
        # cuDNN's LSTM has only float16, whose small gradients vanish unless the loss is scaled.
        self._on_gpu = network.device.type == "cuda"
        self._scaler = torch.GradScaler("cuda", init_scale=256.0, enabled=self._on_gpu)

    def take_step(self, batch: Any, rate: float) -> None:
        self.optimiser.param_groups[0]["lr"] = rate
        dtype = torch.float16 if self._on_gpu else torch.bfloat16
        mixed = self._on_gpu or torch.cpu._is_avx512_bf16_supported()
        with torch.autocast(self.network.device.type, dtype, enabled=mixed):
            # Per snippet, not per unit: batches are sorted by length, and every unit counts alike.
            loss = self.network(batch).mean()
        self.optimiser.zero_grad()
        self._scaler.scale(loss).backward()
        self._scaler.unscale_(self.optimiser)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 25.0)
        self._scaler.step(self.optimiser)
        self._scaler.update()

    def save(self, path: Path, progress: Progress) -> None:
        tensors = {f"network/{name}": w for name, w in self.network.state_dict().items()}
        for index, moments in self.optimiser.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": moment for name, moment in moments.items()}
        write_tensors(path, tensors, {"progress": asdict(progress)})

    def resume(self, path: Path) -> Progress:
        tensors, header = read_tensors(path)
        parts: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, tensor in tensors.items():
            owner, name = key.split("/")
            parts[owner][name] = tensor
        self.network.load_state_dict(parts.pop("network"))
        state = {int(index): moments for index, moments in parts.items()}
        self.optimiser.load_state_dict({**self.optimiser.state_dict(), "state": state})
        return Progress(**header["progress"])


def _run_hash(corpus: Corpus, config: Config, vectors: WordVectors | None) -> str:
    digest = hashlib.sha256(json.dumps([asdict(config), corpus.held_out_digest]).encode())
    for verse in corpus.train:
        digest.update(json.dumps(verse.lines).encode())
    digest.update(vectors.digest.encode() if vectors else b"")
    return digest.hexdigest()


def train(
    corpus: Corpus, config: Config, checkpoint: Path, vectors: WordVectors | None = None
) -> Progress:
    """Train one generator, or finish an interrupted run. The best epoch becomes `checkpoint`.

    A checkpoint that this very run has made already is left as it is. Only a next-line model
    takes `vectors`.
    """
    if not all(any(cut_snippets(split, Random(0))) for split in (corpus.train, corpus.validation)):
        raise GenerationError(
            "The corpus is too small: it needs verses of four lines to train on, and others to "
            "validate on. Import at least three songs."
        )
    run, progress_file = _run_hash(corpus, config, vectors), checkpoint.with_suffix(".progress")
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(checkpoint.with_name(f".{checkpoint.stem}.lock")).acquire(blocking=False)
    except Timeout:
        raise GenerationError(f"Another command is training {config.generator} already.") from None
    with lock:
        if progress_file.exists():
            if read_header(progress_file)["progress"]["run"] != run:
                raise GenerationError(
                    f"{progress_file} holds unfinished training with other settings or another "
                    "corpus. Repeat that command to finish it, or delete the file to start again."
                )
        elif checkpoint.exists() and (record := read_header(checkpoint)["training"])["run"] == run:
            return Progress(**record)
        corpus.prepare_sounds()
        torch.manual_seed(config.seed)
        course = (
            NextLineCourse(corpus, config, vectors)
            if config.scale in NEXT_LINE_MODELS
            else SnippetCourse(corpus, config)
        )
        return _fit(course, checkpoint, Progress(run, corpus.held_out_digest))


def _fit(course: SnippetCourse | NextLineCourse, checkpoint: Path, progress: Progress) -> Progress:
    network = course.network.to(best_device())
    config, learner = network.config, _Learner(network)

    # An earlier checkpoint stays in place, and in use, until this run is finished.
    progress_file, best = checkpoint.with_suffix(".progress"), checkpoint.with_suffix(".best")
    if progress_file.exists():
        progress = learner.resume(progress_file)
    progress.device = torch.cuda.get_device_name() if network.device.type == "cuda" else "cpu"
    saved_at = time.monotonic()
    clock_zero = saved_at - progress.seconds

    while progress.epoch < course.epochs and progress.epochs_since_best < config.patience:
        rng = Random(f"{config.seed}/{progress.epoch}")
        groups = course.groups(rng)
        seeds = [rng.getrandbits(32) for _ in groups]  # so that dropout repeats after a resume
        label = f"{config.generator}, epoch {progress.epoch + 1} of {course.epochs}"
        network.train()
        with tqdm(desc=label, total=len(groups), initial=progress.step, mininterval=1) as bar:
            for step in range(progress.step, len(groups)):
                torch.manual_seed(seeds[step])
                share_done = (progress.epoch + (step + 0.5) / len(groups)) / course.epochs
                learner.take_step(course.batch(groups[step]), _learning_rate(config, share_done))
                progress.step, progress.seconds = step + 1, time.monotonic() - clock_zero
                if time.monotonic() - saved_at >= SAVE_EVERY_SECONDS:
                    learner.save(progress_file, progress)
                    saved_at = time.monotonic()
                bar.update()
            if not math.isfinite(bits := course.validation_bits()):
                progress_file.unlink(missing_ok=True)
                raise GenerationError(f"Training {config.generator} diverged. Try another --seed.")
            progress.step = 0
            progress.validation_bits.append(bits)
            bar.set_postfix_str(f"{bits:.3f} bits per {config.loss_unit} held out")
        if progress.epochs_since_best == 0:
            save_network(best, network, asdict(progress))

    # With the whole record, so that it shows when training stopped.
    tensors, header = read_tensors(best)
    write_tensors(checkpoint, tensors, {**header, "training": asdict(progress)})
    progress_file.unlink(missing_ok=True)
    best.unlink()
    return progress
