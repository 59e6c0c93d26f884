"""Whole processes, timed, and tables of the results."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

REPEATS = int(os.environ.get("PNN_REPEATS", 3))


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float  # the peak of resident memory


# A child's peak memory starts from its parent's, so a small process starts the command and reports on it.
_MEASURE = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=sys.stderr)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


def measure(command: Sequence[object], repeats: int = REPEATS, env: dict[str, str] | None = None) -> Cost:
    """The median run of a command. It needs Linux."""
    costs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as log:
            start = time.perf_counter()
            done = subprocess.run(
                [sys.executable, "-Sc", _MEASURE, *map(str, command)], stdout=subprocess.PIPE, stderr=log, env=env
            )
            seconds = time.perf_counter() - start
            log.seek(0)
            if done.returncode:
                raise RuntimeError(f"{command} failed:\n{log.read()[-2000:]}")
        costs.append(Cost(seconds, *map(float, done.stdout.split())))
    return sorted(costs)[len(costs) // 2]


def qgis(algorithm: str, repeats: int = REPEATS, **parameters: object) -> Cost:
    pairs = [
        (name, item) for name, value in parameters.items() for item in (value if isinstance(value, list) else [value])
    ]
    return measure(
        ["qgis_process", "run", f"pnn:{algorithm}", "--", *(f"{name}={item}" for name, item in pairs)], repeats
    )


def python(script: str, *arguments: object, repeats: int = REPEATS) -> Cost:
    return measure([sys.executable, Path(__file__).with_name(script), *arguments], repeats)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row), "|", flush=True)
