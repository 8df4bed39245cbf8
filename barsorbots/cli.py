"""The entry point behind both `barsorbots` and `manage.py`."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "barsorbots.settings"
    try:
        import barsorbots.settings  # noqa: F401 (Django would bury a mistake in the environment)
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Cannot start: {error}")
    execute_from_command_line()
