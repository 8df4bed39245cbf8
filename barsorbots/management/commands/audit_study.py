from typing import Any

from django.core.management.base import CommandParser

from barsorbots.auditing import audit
from barsorbots.management.base import (
    ReportingCommand,
    add_study_argument,
    open_study,
)


class Command(ReportingCommand):
    help = "Check that a study is a fair test: shape, copied text, duplicates and thin stock."

    def add_arguments(self, parser: CommandParser) -> None:
        add_study_argument(parser)
        parser.add_argument(
            "--corpus", help="look for copies of this corpus's training split; default: the study's"
        )

    def report(self, **options: Any) -> tuple[object, str]:
        from analysis.display import Column, Table

        found = audit(open_study(options["study"]), options["corpus"])
        columns = [
            Column("Source", "source"),
            *(
                Column(key.capitalize(), key, "count")
                for key in ("snippets", "dealt", "duplicates", "copied")
            ),
            Column("Told by shape", "shape_accuracy", "share"),
        ]
        rows = [
            {"source": name, **row}
            for name, row in {"real": found["real"], **found["generators"]}.items()
        ]
        parts = [*found["findings"], "", Table("Stock", columns, rows).as_text(), ""]
        return found, "\n".join([*parts, *(found["warnings"] or ["No problem was found."])])
