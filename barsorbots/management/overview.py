"""What `--help` shows without a command. Django's own list is mostly commands for developers."""

import textwrap

from django.core.management import load_command_class

GROUPS = {
    "Play and write": ("serve", "suggest", "annotate"),
    "Run a study": (
        *("import_study", "create_study", "add_generator", "audit_study"),
        *("configure_study", "clone_study", "createsuperuser"),
    ),
    "Get results": (
        *("export_guesses", "fit_authenticity_model"),
        *("analyse_features", "simulate_guesses"),
    ),
    "Train models": ("import_corpus", "train", "generate", "evaluate_models", "build_fixtures"),
    "Operate a site": ("worker", "scheduler", "backup", "restore"),
}


def overview(program: str) -> str:
    lines = [f"usage: {program} COMMAND [--help]"]
    for group, names in GROUPS.items():
        lines += ["", f"{group}:"]
        for name in names:
            purpose = load_command_class("barsorbots", name).help.split(". ")[0].rstrip(".")
            lines += textwrap.wrap(
                purpose, 100, initial_indent=f"  {name:24}", subsequent_indent=" " * 26
            )
    return "\n".join([*lines, "", f"Django's commands work too. See: {program} help --commands"])
