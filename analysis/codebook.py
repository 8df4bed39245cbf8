"""The page that goes with an export, so that it can be read without this software."""

import json
import textwrap
from collections.abc import Mapping
from typing import Any

from tabulate import tabulate

from analysis.export import COLUMNS, VERSION

_TYPES = {"string": "text", "int64": "whole number", "float64": "number", "bool": "true or false"}
_PAGE = """# Codebook

Bars or Bots export, format {version}. It has one row for each round dealt, answered or not.
Participants who deleted their data are not in it. In CSV, a text that a spreadsheet would take for
a formula has an apostrophe put in front.

{columns}

## The study

The settings apply to the rounds played in it, and not to imported ones.

{about}
"""


def codebook(about: Mapping[str, Any]) -> str:
    rows = [(f"`{name}`", _TYPES[kind], meaning) for name, (kind, meaning) in COLUMNS.items()]
    # Indented as code, so that nothing in a researcher's text can be taken for markup.
    details = textwrap.indent(json.dumps(about, indent=2, ensure_ascii=False), "    ")
    return _PAGE.format(
        version=VERSION,
        columns=tabulate(rows, ["Column", "Type", "Meaning"], "github"),
        about=details,
    )
