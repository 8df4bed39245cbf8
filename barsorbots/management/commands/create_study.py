import re
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import IntegrityError

from barsorbots.management.base import ReportingCommand, between
from barsorbots.management.generating import (
    add_decoding_arguments,
    add_generator_arguments,
    decoding_settings,
)
from barsorbots.storage import workspace
from barsorbots.studies import STARTER_DESCRIPTION, credit_for, install_study, prepare_database
from game.models import Study
from generation.workspace import STARTER

_DESCRIPTION = (
    "The human bars are from real songs, and may be explicit. "
    "The bots are neural networks that learned from other songs."
)
_LONGEST_TITLE = 200
_ENOUGH_REAL = 50  # snippets, for several games


class Command(ReportingCommand):
    help = "Make a playable study from a corpus: its held-out songs against its trained generators."

    def add_arguments(self, parser: CommandParser) -> None:
        add_generator_arguments(parser)
        parser.add_argument("--study", metavar="SLUG", help="default: the corpus's name")
        parser.add_argument("--title", help="default: the slug")
        parser.add_argument("--description", help="tells players what the real text is")
        parser.add_argument(
            "--count", type=between(1, 100_000), default=600, help="for each generator (600)"
        )
        add_decoding_arguments(parser)

    def report(self, **options: Any) -> tuple[object, str]:
        name, slug = options["corpus"], options["study"] or options["corpus"]
        corpus = workspace().corpus(name)
        if not re.fullmatch(r"[\w-]{1,50}", slug, re.ASCII):
            raise CommandError(
                f"A study cannot be {slug!r}. Use up to 50 letters, digits, - and _."
            )
        if len(title := options["title"] or slug) > _LONGEST_TITLE:
            raise CommandError(f"A title may have {_LONGEST_TITLE} characters.")
        prepare_database()
        taken = CommandError(f"There is a study {slug!r} already. Name a new one with --study.")
        if Study.objects.filter(slug=slug).exists():
            raise taken
        from generation.snippets import SnippetSource, describe_rejections  # slow: it needs torch

        checkpoints = workspace().trained(name, corpus, options["generator"])
        source, settings = SnippetSource(corpus), decoding_settings(options)
        real, rejections = source.real(options["seed"])
        if not real:
            raise CommandError(f"No held-out snippet of {name!r} can be played. Import more songs.")
        stocks = {g: source.stock(checkpoint, **settings) for g, checkpoint in checkpoints.items()}
        usual = STARTER_DESCRIPTION if name == STARTER else _DESCRIPTION
        study = Study(slug=slug, title=title, description=options["description"] or usual)
        try:
            install_study(study, [(s.lines, credit_for(name, s)) for s in real], stocks)
        except IntegrityError:
            raise taken from None

        sources = {"real": {"snippets": len(real), "rejections": rejections}} | {
            generator: {"snippets": len(stock["snippets"]), "rejections": stock["rejections"]}
            for generator, stock in stocks.items()
        }
        lines = [
            f"{who}: {made['snippets']:,} snippets; "
            f"rejected: {describe_rejections(made['rejections'])}"
            for who, made in sources.items()
        ]
        if len(real) < _ENOUGH_REAL:
            lines.append("Nobody sees a snippet twice, so players will soon run out of real ones.")
        text = "\n".join([*lines, f"Run serve, and play it at /studies/{slug}"])
        return {"study": slug, "path": f"/studies/{slug}", "sources": sources}, text
