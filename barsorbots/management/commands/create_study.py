from typing import Any

from django.core.management.base import CommandError, CommandParser

from barsorbots.auditing import launch_warnings
from barsorbots.lifecycle import new_study
from barsorbots.management.base import (
    ReportingCommand,
    add_corpus_argument,
    between,
)
from barsorbots.management.designing import add_design_arguments, design_in, next_step
from barsorbots.management.generating import add_decoding_arguments, add_limit_argument
from barsorbots.storage import workspace
from barsorbots.studies import STARTER_DESCRIPTION, install_study, prepare_database
from barsorbots.writing import CorpusWriters, for_restocking
from game.models import Study
from generation.config import BUILT_IN
from generation.harvesting import describe_rejections
from generation.outside.writing import ANY_GENERATOR, name_for
from generation.workspace import STARTER

_DESCRIPTION = (
    "The human bars are from real songs, and may be explicit. "
    "The bots are models that learned from other songs."
)


class Command(ReportingCommand):
    help = "Make a playable study from a corpus: its held-out songs against its trained generators."

    def add_arguments(self, parser: CommandParser) -> None:
        add_corpus_argument(parser)
        parser.add_argument(
            "--generator",
            action="append",
            help=f"{ANY_GENERATOR}; repeatable; default: all trained",
        )
        parser.add_argument("--study", metavar="SLUG", help="default: the corpus's name")
        parser.add_argument("--draft", action="store_true", help="do not launch it yet")
        parser.add_argument(
            "--count", type=between(1, 100_000), default=600, help="for each generator (600)"
        )
        add_limit_argument(parser)
        add_decoding_arguments(parser)
        add_design_arguments(parser)

    def report(self, **options: Any) -> tuple[object, str]:
        name, slug = options["corpus"], options["study"] or options["corpus"]
        writers = CorpusWriters(name)
        prepare_database()
        if Study.objects.filter(slug=slug).exists():
            raise CommandError(f"There is a study {slug!r} already. Name a new one with --study.")
        usual = {
            "description": STARTER_DESCRIPTION if name == STARTER else _DESCRIPTION,
            "corpus": name,
        }
        study = new_study(slug, usual | design_in(options), draft=options["draft"])
        models = options["generator"] or list(workspace().trained(name, writers.corpus, None))
        if networks := [model for model in models if model in BUILT_IN]:
            # Refused now, not after the others have run.
            workspace().trained(name, writers.corpus, networks)
        real, rejections = writers.source.real(options["seed"])
        if not real:
            raise CommandError(f"No held-out snippet of {name!r} can be played. Import more songs.")
        harvests = {
            name_for(model): writers.record(model, options) | for_restocking(model, options, name)
            for model in models
        }
        install_study(study, real, harvests)

        sources = {"real": {"snippets": len(real), "rejections": rejections}} | {
            generator: {"snippets": len(made["snippets"]), "rejections": made["rejections"]}
            for generator, made in harvests.items()
        }
        lines = [
            f"{who}: {made['snippets']:,} snippets; "
            f"rejected: {describe_rejections(made['rejections'])}"
            for who, made in sources.items()
        ]
        warnings = launch_warnings(study)
        result = {"study": slug, "path": study.path, "sources": sources, "warnings": warnings}
        return result, "\n".join([*lines, *warnings, next_step(study)])
