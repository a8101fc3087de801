"""Runs the tests and benchmarks of a bundle that tools/bundle made."""

from __future__ import annotations

import argparse
import dataclasses
import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tools.harness import benchmarks, machine, process

WORKSPACE = Path(__file__).absolute().parents[2]
PARTS = ["tests", "benchmarks", "floor"]


@dataclass(frozen=True)
class Entry:
    """A test or a benchmark."""

    name: str
    command: list[str]
    env: dict[str, str]
    exclusive: bool  # Needs the device to itself.
    gomp: str | None  # The same program, linked with libgomp.
    twin: str | None = None  # The source of the same work in CUDA.


def verdict(outcome: process.Outcome) -> str:
    if outcome.status not in (0, process.SKIPPED):
        return "failed"
    ran_nothing = outcome.status == process.SKIPPED or "[  PASSED  ] 0 tests" in outcome.output
    return "skipped" if ran_nothing else "passed"


def build_cuda(source: str, program: str, flags: list[str]) -> process.Outcome:
    nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
    if not nvcc:
        return process.Outcome(1, f"{source} needs nvcc\n")
    return process.run([nvcc, "-arch=native", source, *flags, "-o", program], cwd=WORKSPACE)


class Runner:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.hardware = machine.describe(options.device)

    def write(self, name: str, text: str) -> None:
        if self.options.out:
            self.options.out.mkdir(parents=True, exist_ok=True)
            (self.options.out / name).write_text(text)

    def execute(self, command: list[str], env: dict[str, str]) -> process.Outcome:
        with tempfile.TemporaryDirectory() as scratch:
            defaults = {
                "ACC_DEVICE_TYPE": self.options.device,
                "PROGRAM_TEST_DEVICE": self.options.device.replace("nvidia", "gpu"),
                "PROGRAM_TEST_QUICK": "1" if self.options.quick else "0",
                "RUNFILES_DIR": str(WORKSPACE.parent),
                "TEST_SRCDIR": str(WORKSPACE.parent),
                "TEST_TMPDIR": scratch,
                "TEST_WORKSPACE": WORKSPACE.name,
            }
            command = [str(WORKSPACE / command[0]), *command[1:], *self.options.arg]
            return process.run(command, defaults | env, self.options.timeout, WORKSPACE)

    def test(self, entry: Entry) -> process.Outcome:
        outcome = self.execute(entry.command, entry.env)
        if verdict(outcome) == "failed":
            sys.stdout.write(f"FAILED {entry.name}: {outcome.ending()}\n{outcome.tail(8)}")
        elif verdict(outcome) == "skipped":
            sys.stdout.write(f"skipped {entry.name}\n")
        return outcome

    def tests(self, entries: list[Entry]) -> bool:
        shared = [entry for entry in entries if not entry.exclusive]
        alone = [entry for entry in entries if entry.exclusive]
        with ThreadPoolExecutor(self.options.jobs) as pool:
            outcomes = list(pool.map(self.test, shared))
        outcomes += map(self.test, alone)
        log = [
            f"#### {entry.name}: {verdict(outcome)} in {outcome.seconds:.1f} s\n{outcome.output}"
            for entry, outcome in zip(shared + alone, outcomes)
        ]
        self.write("tests.log", "\n".join(log))
        counts = Counter(map(verdict, outcomes))
        print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
        return not counts["failed"]

    def measure(self, entry: Entry, library: Path, cases: dict[str, benchmarks.Case]) -> bool:
        """Runs the runtimes in turn, so that a drift of the machine affects both alike."""
        runtimes = {"libacc": (entry.command, entry.env)}
        if entry.gomp:
            command = [entry.gomp, *entry.command[1:]]
            runtimes["libacc"] = (command, entry.env | {"LD_PRELOAD": str(library)})
            if self.options.device == "nvidia" and not self.options.no_libgomp:
                runtimes["libgomp"] = (command, entry.env)
        passed = True
        if entry.twin and self.options.device == "nvidia":
            built = build_cuda(entry.twin, f"{entry.name}_cuda", ["-O3"])
            if passed := built.status == 0:
                runtimes["cuda"] = ([f"{entry.name}_cuda"], {})
            else:
                print(f"FAILED {entry.name}: {built.tail(8)}", end="")
        for _ in range(self.options.processes):
            for runtime, (command, env) in list(runtimes.items()):
                outcome = self.execute(command, env)
                benchmarks.record(cases, runtime, outcome.output)
                if outcome.status != 0:
                    print(f"FAILED {entry.name} on {runtime}: {outcome.ending()}")
                    print(outcome.tail(8), end="")
                    passed &= runtime == "libgomp"
                    del runtimes[runtime]
        for name, case in cases.items():
            if not case.is_consistent():
                print(f"FAILED {entry.name}: the checksums of {name} differ: {case.checksums}")
                passed = False
        return passed

    def benchmarks(self, entries: list[Entry], library: Path) -> bool:
        passed = True
        report = f"{self.hardware}. The median of {self.options.processes} processes.\n"
        print(report)
        samples = {}
        for entry in entries:
            cases: dict[str, benchmarks.Case] = {}
            passed &= self.measure(entry, library, cases)
            section = f"### {entry.name}\n\n{benchmarks.table(cases)}\n"
            print(section)
            report += "\n" + section
            samples[entry.name] = {name: dataclasses.asdict(c) for name, c in cases.items()}
            self.write("benchmarks.md", report)
            self.write("benchmarks.json", json.dumps({"hardware": self.hardware, **samples}))
        return passed

    def floor(self, source: str) -> bool:
        """Builds and runs the program that measures the CUDA driver alone."""
        flags = ["-O2", "-std=c++20", "-Xcompiler", "-fopenmp,-mavx2", "-lcuda"]
        outcome = build_cuda(source, "floor", flags)
        if outcome.status == 0:
            outcome = self.execute(["floor"], {})
        print(outcome.output)
        self.write("floor.txt", outcome.output)
        return outcome.status == 0


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="run", description=__doc__)
    add = parser.add_argument
    add(
        "words",
        nargs="*",
        metavar="WORD",
        help="`tests`, `benchmarks` (by default both) or `floor`; "
        "any other word is a regular expression that selects names",
    )
    add("--out", type=Path, metavar="DIR", help="write logs, tables and samples here")
    add("--list", action="store_true", help="only print the selected names")
    add("--device", choices=["nvidia", "emulated"], default="nvidia")
    add("--jobs", type=int, default=8, help="tests at a time (8)")
    add("--timeout", type=float, default=120, help="seconds for a test or a benchmark (120)")
    add("--quick", action="store_true", help="run only the first variant of each program test")
    add("--processes", type=int, default=3, help="runs of a benchmark on each runtime (3)")
    add("--no-libgomp", action="store_true", help="run benchmarks on libacc alone")
    add("--arg", action="append", default=[], help="pass an argument, such as a case's name, on")
    return parser.parse_intermixed_args()


def main() -> int:
    options = parse_options()
    contents = json.loads((WORKSPACE / "contents.json").read_text())
    parts = [word for word in options.words if word in PARTS] or PARTS[:2]
    filters = "|".join(word for word in options.words if word not in PARTS)
    tests, programs = (
        [Entry(**e) for e in contents[part] if part in parts and re.search(filters, e["name"])]
        for part in PARTS[:2]
    )
    if not (tests or programs or "floor" in parts):
        sys.exit("run: nothing in this bundle matches")
    if options.list:
        print("\n".join(entry.name for entry in tests + programs))
        return 0
    runner = Runner(options)
    passed = not tests or runner.tests(tests)
    passed &= not programs or runner.benchmarks(programs, WORKSPACE / contents["library"])
    passed &= "floor" not in parts or runner.floor(contents["floor"])
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
