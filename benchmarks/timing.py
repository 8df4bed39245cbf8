"""Time a whole command, as its user waits for it."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping


def time_python(label: str, *arguments: object, environment: Mapping[str, str]) -> float:
    """Run Python with these arguments, and print its wall time and peak memory."""
    with tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(
            command, env={**os.environ, **environment}, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            log.seek(0)
            sys.exit(log.read())
    cpu, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    print(f"{label}: {seconds:.1f} s ({cpu:.1f} of CPU), {megabytes:,.0f} MB", flush=True)
    return seconds
