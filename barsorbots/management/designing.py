"""A study's design as command options, taken from the model's fields."""

from argparse import BooleanOptionalAction
from typing import Any

from django.core.management.base import CommandParser
from django.db import models

from game.models import Study
from game.models.study import DESIGN, DESIGN_FIELDS
from game.stock import decks_of


def add_design_arguments(parser: CommandParser) -> None:
    fields = {field.name: field for field in Study._meta.fields}
    for topic, names in DESIGN.items():
        group = parser.add_argument_group(topic)
        for field in map(fields.__getitem__, names):
            spellings = dict.fromkeys([field.name, str(field.verbose_name)])
            flags = [f"--{spelling.replace('_', '-').replace(' ', '-')}" for spelling in spellings]
            kind: dict[str, Any] = {"metavar": "TEXT"}
            if field.choices:
                kind = {"choices": [value for value, _ in field.flatchoices]}
            elif isinstance(field, models.BooleanField):
                kind = {"action": BooleanOptionalAction}
            elif isinstance(field, models.IntegerField):
                kind = {"type": int, "metavar": "N"}
            default = f" Default: {field.default}." * field.has_default()
            group.add_argument(*dict.fromkeys(flags), help=f"{field.help_text}{default}", **kind)


def design_in(options: dict[str, Any]) -> dict[str, Any]:
    """Those settings that were given."""
    return {name: options[name] for name in DESIGN_FIELDS if options[name] is not None}


def describe_study(study: Study) -> dict[str, Any]:
    design = {name: getattr(study, name) for name in DESIGN_FIELDS}
    return {"study": study.slug, "path": study.path, "status": study.status, "design": design}


def next_step(study: Study) -> str:
    if not decks_of(study).can_deal:
        return "Add texts with import_study or add_generator."
    if study.is_draft:
        return f"It is a draft. Launch it with: configure_study --study {study.slug} --status live"
    return (
        f"Run serve, and play it at {study.path}"
        if study.status == Study.Status.LIVE
        else "It is closed."
    )
