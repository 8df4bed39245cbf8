#!/usr/bin/env python3
"""Run a Bars or Bots command from a checkout: python manage.py NAME"""

import os
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent

if __name__ == "__main__":
    # Outside any virtual environment, use the one that `make` set up.
    python = CHECKOUT / ".venv" / "bin" / "python"
    if sys.prefix == sys.base_prefix and (CHECKOUT / ".venv" / "installed").exists():
        os.execv(python, [str(python), *sys.argv])
    os.environ.setdefault("BARSORBOTS_DATA", str(CHECKOUT / "data"))
    try:
        from barsorbots.cli import main
    except ModuleNotFoundError as error:
        sys.exit(f"{error.name} is not installed. Run: make setup")
    main()
