"""Describes the machine that a bundle runs on."""

from __future__ import annotations

import os
import re
import shutil
import sys
from pathlib import Path

from tools.harness import process


def describe(device_type: str) -> str:
    """Exits if there is no GPU though one is needed: tests would skip, and seem to pass."""
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cpu = f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else 'an unknown CPU'}"
    if device_type != "nvidia":
        return f"The {device_type} device; {cpu}"
    query = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    if not shutil.which(query[0]) or (answer := process.run(query)).status != 0:
        sys.exit("nvidia-smi finds no GPU here. Without one, pass --device emulated.")
    gpu, driver = answer.output.splitlines()[0].split(", ")
    return f"{gpu}, driver {driver}; {cpu}"
