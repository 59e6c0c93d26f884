"""Prints the tables of docs/performance.md: `scripts/run python benchmarks/run.py [PART ...]`."""

from __future__ import annotations

import os
import sys
import tempfile
from pathlib import Path

import gaps
import intervals
import least_patch
import limits
import maps
import old_maps

import accuracy
import blas
import live
import networks
import shifts
import speed
import toolbox
from sets import DATA

PARTS = {
    "speed": speed.main,
    "limits": limits.main,
    "accuracy": lambda _: accuracy.main(),
    "maps": maps.main,
    "gaps": gaps.main,
    "old_maps": old_maps.main,
    "intervals": intervals.main,
    "shifts": lambda _: shifts.main(),
    "networks": lambda _: networks.main(),
    "least_patch": least_patch.main,
    "blas": blas.main,
    "live": live.main,
    "toolbox": toolbox.main,
}

if __name__ == "__main__":
    if not DATA.is_dir() or not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(f"Set PNN_DATA to the folder of the public data. The parts are {', '.join(PARTS)}.")
    with tempfile.TemporaryDirectory() as scratch:
        for part in (name for name in PARTS if name in (sys.argv[1:] or PARTS)):
            PARTS[part](Path(os.environ.get("PNN_SCENES", scratch)))
