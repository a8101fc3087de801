"""Runs an acc_program_test: one program in each variant that its rule asks for.

Usage: program_runner SPEC.json

PROGRAM_TEST_DEVICE selects one device, which is the only way to select `gpu`.
PROGRAM_TEST_QUICK=1 runs only the first variant.
"""

from __future__ import annotations

import itertools
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from tools.harness import process

DEVICE_TYPES = {"emulated": "emulated", "host": "host", "stand_in": "nvidia", "gpu": "nvidia"}
# Tells a sanitizer's report from an error that the test expects.
SANITIZER_STATUS = 99
OTHER_LIBRARIES = ["libgfortran.so", "libgomp.so", "ld-linux", "libc.so"]


@dataclass(frozen=True)
class Spec:
    """The arguments of acc_program_test, with labels turned into paths."""

    binaries: dict[str, str]  # By way: linked, preloaded or checked.
    library: str
    devices: list[str]
    fast_paths: list[str]
    stand_in: str = ""
    checker: str = ""
    sanitizer: str = ""
    launcher: list[str] = field(default_factory=list)
    args: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    expect_failure: bool = False
    expect_output: list[str] = field(default_factory=list)
    reject_output: list[str] = field(default_factory=list)


def sanitizer_runtime(sanitizer: str) -> str:
    return subprocess.check_output(["gcc", f"-print-file-name=lib{sanitizer}.so"]).decode().strip()


def leak_options(spec: Spec) -> str:
    """Finds the leaks of libacc, and passes over what a program leaves to its exit."""
    if spec.launcher:
        return "detect_leaks=0"  # A shell or mpirun would be blamed for its own.
    owners = [Path(binary).name for binary in spec.binaries.values()] + OTHER_LIBRARIES
    path = Path(os.environ["TEST_TMPDIR"], "suppressions")
    path.write_text("".join(f"leak:/{owner}\n" for owner in owners))
    # A suppression matches any frame, so only malloc's own caller is kept.
    return f"malloc_context_size=2:print_suppressions=0:suppressions={path}"


def environment(spec: Spec, device: str, way: str, fast_paths: str) -> dict[str, str]:
    library = Path(spec.library).absolute()
    folders = [library.parent] + ([Path(spec.stand_in).parent] if device == "stand_in" else [])
    preloads = [str(library)] if way == "preloaded" else []
    env = {
        "ACC_DEVICE_TYPE": DEVICE_TYPES[device],
        "LD_LIBRARY_PATH": process.library_path(*folders),
    }
    if fast_paths == "off":
        env["LIBACC_FAST_PATHS"] = "0"
    if way == "checked":
        preloads.append(os.path.abspath(spec.checker))
        env["LIBACC_CHECK"] = "fail"
    if spec.sanitizer:
        # Only libacc is instrumented.
        preloads.insert(0, sanitizer_runtime(spec.sanitizer))
        options = f"exitcode={SANITIZER_STATUS}:allocator_may_return_null=1"
        env["ASAN_OPTIONS"] = options
        env["LSAN_OPTIONS"] = leak_options(spec)
        env["TSAN_OPTIONS"] = options
        env["UBSAN_OPTIONS"] = options + ":print_stacktrace=1"
    if preloads:
        env["LD_PRELOAD"] = ":".join(preloads)
    return {**env, **spec.env}


def fault(spec: Spec, outcome: process.Outcome) -> str | None:
    """Returns what is wrong with the outcome, if anything."""
    if spec.expect_failure:
        if outcome.status is None or outcome.status <= 0 or outcome.status == SANITIZER_STATUS:
            return f"{outcome.ending()}, but an error exit was expected"
    elif outcome.status != 0:
        return outcome.ending()
    for pattern in spec.expect_output:
        if not re.search(pattern, outcome.output, re.MULTILINE):
            return f"the output lacks {pattern!r}"
    for pattern in spec.reject_output:
        if re.search(pattern, outcome.output, re.MULTILINE):
            return f"the output has {pattern!r}"
    return None


def variants(spec: Spec) -> list[tuple[str, str, str]]:
    chosen = os.environ.get("PROGRAM_TEST_DEVICE")
    devices = [d for d in spec.devices if (d == chosen if chosen else d != "gpu")]
    every = list(itertools.product(devices, spec.binaries, spec.fast_paths))
    if len(spec.binaries) > 1:
        once = ("emulated", "checked", spec.fast_paths[0])
        every = [variant for variant in every if variant[1] != "checked" or variant == once]
    return every[:1] if os.environ.get("PROGRAM_TEST_QUICK") == "1" else every


def main() -> int:
    spec = Spec(**json.loads(Path(sys.argv[1]).read_text()))
    selected = variants(spec)
    if not selected:
        print(f"This test runs only on: {', '.join(spec.devices)}")
        return process.SKIPPED
    faults = 0
    for device, way, fast_paths in selected:
        print(f"== {device}, {way}, fast paths {fast_paths}", flush=True)
        command = [*spec.launcher, os.path.abspath(spec.binaries[way]), *spec.args]
        outcome = process.run(command, environment(spec, device, way, fast_paths))
        print(outcome.output, end="")
        if problem := fault(spec, outcome):
            print(f"FAILED ({device}, {way}, fast paths {fast_paths}): {problem}")
            faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
