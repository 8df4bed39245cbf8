from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from barsorbots.management.base import (
    ReportingCommand,
    add_seed_argument,
    between,
)
from barsorbots.management.generating import add_generator_arguments
from barsorbots.storage import workspace
from generation.config import BUILT_IN, NEXT_LINE_MODELS, PRESETS, config_for
from generation.text import WORD


class Command(ReportingCommand):
    help = "Train generators on a corpus. Repeat the command to resume; finished ones are kept."

    def add_arguments(self, parser: CommandParser) -> None:
        add_generator_arguments(parser, "the seven generators and phoneme")
        parser.add_argument(
            "--preset",
            choices=PRESETS,
            default="quick",
            help="quick suits a CPU, and paper a GPU (default: quick)",
        )
        parser.add_argument("--epochs", type=between(1, 1000), help="instead of the preset's")
        parser.add_argument(
            "--verses", type=between(1, 10**9), help="train on only this many, for a short trial"
        )
        add_seed_argument(parser)
        parser.add_argument(
            "--glove", type=Path, metavar="FILE", help="start phoneme's word embeddings from this"
        )

    def report(self, **options: Any) -> tuple[object, str]:
        corpus = workspace().corpus(options["corpus"])
        generators = dict.fromkeys(options["generator"] or BUILT_IN)
        if options["glove"] and not generators.keys() & NEXT_LINE_MODELS:
            raise CommandError("--glove is for word embeddings. Add --generator phoneme.")
        from generation.next_line.glove import WordVectors
        from generation.training import train  # torch is slow to import

        if options["verses"]:
            corpus = corpus.thinned(options["verses"])
        lines = (line for verse in corpus.train for line in verse.lines)
        words = (word for line in lines for word in WORD.findall(line))
        glove = options["glove"] and WordVectors.read(options["glove"], set(words))
        changes = {name: options[name] for name in ("epochs", "seed") if options[name]}
        if options["epochs"]:
            changes["budget"] = 0
        results, text = {}, []
        for generator in generators:
            checkpoint = workspace().own_checkpoint(options["corpus"], generator)
            config = replace(config_for(generator, options["preset"]), **changes)
            if vectors := glove if generator in NEXT_LINE_MODELS else None:
                config = replace(config, embedding_size=vectors.vectors.shape[1])
            progress = train(corpus, config, checkpoint, vectors)
            bits, unit = min(progress.validation_bits), config.loss_unit
            results[generator] = {
                f"bits_per_{unit}": bits,
                "epochs": progress.epoch,
                "seconds": progress.seconds,
                "device": progress.device,
                "checkpoint": str(checkpoint),
            }
            text.append(f"{generator}: {bits:.3f} bits per {unit} held out; saved to {checkpoint}")
        return results, "\n".join(text)
