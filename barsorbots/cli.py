"""The entry point behind both `barsorbots` and `manage.py`."""

import gc
import os
import sys
from io import TextIOWrapper
from pathlib import Path

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from commons import __version__


def main() -> None:
    gc.set_threshold(50_000)  # the default collects hundreds of times while libraries import
    # Torch's threads spin while they wait, which doubles its time whenever a core is shared.
    os.environ.setdefault("GOMP_SPINCOUNT", "5000")
    if isinstance(sys.stdout, TextIOWrapper):  # a result must not be lost to one character
        sys.stdout.reconfigure(errors="backslashreplace")
    os.environ["DJANGO_SETTINGS_MODULE"] = "barsorbots.settings"
    if sys.argv[1:2] in (["serve"], ["worker"]):
        os.environ["TQDM_DISABLE"] = "1"  # progress bars would litter their logs
    try:
        import barsorbots.settings  # noqa: F401 (Django would bury a mistake in the environment)
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Cannot start: {error}")
    if sys.argv[1:] in (["--version"], ["version"]):
        print(__version__)
    elif sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        django.setup()
        from barsorbots.management.overview import overview

        print(overview(Path(sys.argv[0]).name))
    else:
        execute_from_command_line()
    gc.freeze()  # or the interpreter goes through all of their objects again on its way out
