from dataclasses import replace
from typing import Any

from django.core.management.base import CommandParser

from barsorbots.management.base import SEED, ReportingCommand, between
from barsorbots.management.generating import add_generator_arguments
from barsorbots.storage import workspace
from generation.config import GENERATORS, PRESETS, config_for


class Command(ReportingCommand):
    help = "Train generators on a corpus. Repeat the command to resume; finished ones are kept."

    def add_arguments(self, parser: CommandParser) -> None:
        add_generator_arguments(parser, "all seven")
        parser.add_argument("--preset", choices=PRESETS, default="quick", help="default: quick")
        parser.add_argument("--epochs", type=between(1, 1000), help="instead of the preset's")
        parser.add_argument(
            "--verses", type=between(1, 10**9), help="train on only this many, for a short trial"
        )
        parser.add_argument("--seed", type=SEED, default=0, help="default: 0")

    def report(self, **options: Any) -> tuple[object, str]:
        from generation.training import train  # torch is slow to import

        corpus = workspace().corpus(options["corpus"])
        if options["verses"]:
            corpus = corpus.thinned(options["verses"])
        changes = {name: options[name] for name in ("epochs", "seed") if options[name]}
        if options["epochs"]:
            changes["budget"] = 0
        results = {}
        for generator in dict.fromkeys(options["generator"] or GENERATORS):
            checkpoint = workspace().own_checkpoint(options["corpus"], generator)
            config = replace(config_for(generator, options["preset"]), **changes)
            progress = train(corpus, config, checkpoint)
            results[generator] = {
                "bits_per_character": min(progress.validation_bits),
                "epochs": progress.epoch,
                "seconds": progress.seconds,
                "device": progress.device,
                "checkpoint": str(checkpoint),
            }
        line = "{}: {bits_per_character:.3f} bits per character held out; saved to {checkpoint}"
        return results, "\n".join(line.format(name, **result) for name, result in results.items())
