import re
from argparse import ArgumentTypeError
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from analysis.export import write_export
from barsorbots.management.base import (
    NOT_GENERATOR_NAMES,
    ReportingCommand,
    add_seed_argument,
    between,
)

_SHARE, _SPREAD, _CHANCE = between(0.001, 0.999), between(0.0, 3.0), between(0.0, 0.9)
_WORLD = {
    "real_accuracy": (_SHARE, "on real text (default: 0.6)"),
    "skill_spread": (_SPREAD, "between participants, in log odds (default: 0.35)"),
    "bias_spread": (_SPREAD, 'of their leaning to say "generated" (default: 0.3)'),
    "snippet_spread": (_SPREAD, "between snippets (default: 0.5)"),
    "snippets": (between(5, 10**6), "for each generator (default: a fresh one every round)"),
    "quitting": (_CHANCE, "the chance of leaving after a round; doubled by a miss (default: 0.02)"),
    "replaying": (_CHANCE, "the chance of another game (default: 0.3)"),
}
# As the original game measured them.
_PAPER_ACCURACIES = {
    **{"character": 0.64, "character-conditioned": 0.575, "syllable": 0.63},
    **{"syllable-conditioned": 0.495, "hierarchical": 0.55, "hierarchical-conditioned": 0.52},
}


def named_accuracy(text: str) -> tuple[str, float]:
    found = re.fullmatch(r"([a-z0-9][\w.-]*)=([\d.]+)(%?)", text.lower())
    if not found or found[1] in NOT_GENERATOR_NAMES:
        raise ArgumentTypeError("must be a generator and its accuracy, such as gpt=0.55")
    return found[1], _SHARE(str(float(found[2]) / (100 if found[3] else 1)))


class Command(ReportingCommand):
    help = "Simulate games with known effects, to a file or to find how many players a study needs."

    def add_arguments(self, parser: CommandParser) -> None:
        aim = parser.add_mutually_exclusive_group(required=True)
        aim.add_argument("--output", type=Path, metavar="FILE", help=".csv, .jsonl or .parquet")
        aim.add_argument(
            "--tell-apart",
            nargs=2,
            type=str.lower,
            metavar="GENERATOR",
            help="find how many players it takes to tell these two apart",
        )
        parser.add_argument(
            "--accuracy",
            nargs="+",
            action="extend",
            type=named_accuracy,
            metavar="GENERATOR=SHARE",
            help="how often each is caught (default: the paper's six)",
        )
        parser.add_argument(
            "--players", type=between(1, 500_000), default=500, help="with --output (default: 500)"
        )
        add_seed_argument(parser)
        for name, (kind, meaning) in _WORLD.items():
            parser.add_argument(f"--{name.replace('_', '-')}", type=kind, help=meaning)
        search = parser.add_argument_group("with --tell-apart")
        search.add_argument(
            "--power",
            type=between(0.5, 0.99),
            default=0.8,
            help="the chance of telling them apart to aim for (default: 0.8)",
        )
        search.add_argument(
            "--trials",
            type=between(1, 10_000),
            default=50,
            help="studies to check it on (default: 50)",
        )

    def report(self, **options: Any) -> tuple[object, str]:
        from analysis.world import World  # SciPy is slow to import
        from barsorbots.simulation import simulate

        accuracies = dict(options["accuracy"] or _PAPER_ACCURACIES)
        if len(accuracies) < len(options["accuracy"] or ()):
            raise CommandError("A generator has two accuracies.")
        world = World(accuracies, **{n: options[n] for n in _WORLD if options[n] is not None})
        if output := options["output"]:
            rows = simulate(world, options["players"], options["seed"])
            rounds = write_export(rows, output.expanduser())
            result = {"rounds": rounds, "players": options["players"], "output": str(output)}
            text = "Wrote {rounds:,} simulated rounds by {players:,} players to {output}"
            return result | asdict(world), text.format(**result)
        from analysis.planning import players_needed

        first, second = options["tell_apart"]
        settings = {name: options[name] for name in ("power", "trials", "seed")}
        plan = players_needed(simulate, world, first, second, **settings)
        return asdict(plan) | asdict(world), (
            f"About {plan.players:,} players give {options['power']:.0%} power to tell {first} "
            f"from {second}, in a study of {len(accuracies)} generators.\nWith that many, the 95% "
            f"interval of the difference excluded zero in {plan.power:.0%} of {plan.trials} trials."
        )
