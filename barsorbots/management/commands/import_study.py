from typing import Any

from django.core.management.base import CommandParser

from barsorbots.auditing import launch_warnings
from barsorbots.lifecycle import new_study
from barsorbots.management.base import ReportingCommand
from barsorbots.management.designing import add_design_arguments, design_in, next_step
from barsorbots.studies import prepare_database
from commons.fetching import local_copy
from game.models import Study


class Command(ReportingCommand):
    help = (
        "Make a study from a file, or add to one: snippets, an export, "
        "or the original game's guesses."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            metavar="FILE_OR_URL",
            help="CSV, JSON Lines or xlsx, with text, source and perhaps credit",
        )
        parser.add_argument(
            "--study", required=True, metavar="SLUG", help="made if it is not there"
        )
        parser.add_argument("--draft", action="store_true", help="do not launch a new study yet")
        parser.add_argument(
            "--preview", action="store_true", help="show what is in the file, and store nothing"
        )
        add_design_arguments(parser)

    def report(self, **options: Any) -> tuple[object, str]:
        from analysis.study_files import read_study_file  # pandas is slow to import
        from barsorbots.importing import import_file, preview, suggested_design

        with local_copy(options["file"]) as path:
            file = read_study_file(path, options["file"])
        if options["preview"]:
            found = preview(file)
            lines = [
                f"{s['source']}: {s['texts']:,} texts, such as {s['samples'][0]!r}"
                for s in found["sources"]
            ]
            return found, "\n".join([*lines, f"{found['guesses']:,} guesses. Nothing was stored."])
        prepare_database()
        slug, design = options["study"], design_in(options)
        study = Study.objects.filter(slug=slug).first()
        study = study or new_study(slug, suggested_design(file) | design, draft=options["draft"])
        added, warnings = import_file(study, file, design), launch_warnings(study)
        text = "Added {snippets:,} snippets and {guesses:,} guesses.".format(**added)
        result = {"study": slug, "path": study.path, **added, "warnings": warnings}
        return result, "\n".join([text, *warnings, next_step(study)])
