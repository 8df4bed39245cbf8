"""Write a report: one page that needs nothing else, and its figures and tables as files."""

import base64
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import jinja2

from analysis.display import Table
from commons.writing import write_whole

Rendered = Mapping[str, Mapping[str, bytes]]  # each figure's bytes, by kind of file


def _embedded(content: bytes | str, kind: str) -> str:
    raw = content.encode() if isinstance(content, str) else content
    return f"data:{kind};base64,{base64.b64encode(raw).decode()}"


def remove_results(folder: Path, names: Iterable[str]) -> None:
    """An earlier run's files must not pass for this one's."""
    for name in names:
        for pattern in ("tables/{}.csv", "tables/{}.tex", "{}.svg", "{}.png", "{}.nc"):
            (folder / pattern.format(name)).unlink(missing_ok=True)


def write_page(
    folder: Path,
    template: str,
    summary: Mapping[str, Any],
    tables: Mapping[str, Table],
    figures: Rendered,
    **context: Any,
) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("analysis"), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["embedded"] = _embedded
    for name, table in tables.items():
        write_whole(folder / "tables" / f"{name}.csv", table.as_csv().encode("utf-8-sig"))
        write_whole(folder / "tables" / f"{name}.tex", table.as_latex().encode())
    for name, files in figures.items():
        for kind, content in files.items():
            write_whole(folder / f"{name}.{kind}", content)
    page = environment.get_template(template).render(
        summary=summary, tables=tables, figures=figures, **context
    )
    write_whole(folder / "report.html", page.encode())
    write_whole(folder / "summary.json", f"{json.dumps(summary, indent=2)}\n".encode())
