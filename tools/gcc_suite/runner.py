"""Runs the built tests on libacc, preloaded, and on libgomp, and compares."""

from __future__ import annotations

import argparse
import dataclasses
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.gcc_suite import judge
from tools.gcc_suite.dejagnu import Directives
from tools.harness import machine, process

WORKSPACE = Path(__file__).absolute().parents[2]
DIFFERENCES = Path("tools/gcc_suite/expected_differences.txt")
LIBRARY = Path("runtime/libacc.so.1")


def add_options(parser: argparse.ArgumentParser, device: str, jobs: int) -> None:
    add = parser.add_argument
    add("filters", nargs="*", metavar="REGEX", help="run only the tests whose names match")
    add("--device", choices=["nvidia", "emulated"], default=device, help=f"({device})")
    add("--jobs", type=int, default=jobs, help=f"tests at a time ({jobs})")
    add("--timeout", type=float, default=20, help="seconds for one test (20)")
    add(
        "--libgomp",
        choices=["all", "failed", "none"],
        default="failed",
        help="which tests to run on libgomp too, on a GPU (failed: those that libacc failed)",
    )
    add("--tail", type=int, default=3, help="lines to print of a failed test's output (3)")
    add("--out", type=Path, metavar="DIR", help="write every result to DIR/gcc_suite.json")


class Runner:
    def __init__(self, options: argparse.Namespace, suite: Path, library: Path) -> None:
        self.options = options
        self.suite = suite
        self.library = library
        text = (WORKSPACE / DIFFERENCES).read_text()
        release = int((suite / "release").read_text())
        self.differences = judge.read_differences(text, options.device, release)

    def execute(self, name: str, test: Directives, env: dict[str, str]) -> process.Outcome:
        env = test.env | env | {"ACC_DEVICE_TYPE": self.options.device}
        # The tests expect a terminal's order of output, and that an abort loses none of it.
        env["GFORTRAN_UNBUFFERED_PRECONNECTED"] = "y"
        return process.run([str(self.suite / name)], env, self.options.timeout, self.suite)

    def compare(self, name: str, test: Directives) -> judge.Result:
        outcome = self.execute(name, test, {"LD_PRELOAD": str(self.library)})
        faults = {"libacc": judge.fault(test, outcome)}
        wanted = {"all": True, "failed": faults["libacc"], "none": False}[self.options.libgomp]
        if wanted and self.options.device == "nvidia":
            faults["libgomp"] = judge.fault(test, self.execute(name, test, {}))
        listed = name in self.differences
        return judge.Result(
            name, listed, test.known_failure, faults, outcome.tail(max(30, self.options.tail))
        )

    def compare_all(self, tests: dict[str, Directives]) -> Iterator[judge.Result]:
        """A test that compares times can fail because others share the GPU, so it runs again."""
        disturbed = []
        with ThreadPoolExecutor(self.options.jobs) as pool:
            for result in pool.map(self.compare, tests, tests.values()):
                if result.verdict() == "FAILED" and tests[result.name].reads_clock:
                    disturbed.append(result.name)
                else:
                    yield result
        for name in disturbed:
            print(f"{name} reads the clock, and runs again alone")
            yield self.compare(name, tests[name])

    def run(self) -> int:
        hardware = machine.describe(self.options.device)
        index = json.loads((self.suite / "index.json").read_text())
        tests = {
            name: Directives(**by_device[self.options.device])
            for name, by_device in index.items()
            if re.search("|".join(self.options.filters), name)
        }
        supported = [name for name, test in tests.items() if test.supported]
        built = [name for name in supported if (self.suite / name).exists()]
        if not built:
            sys.exit("no test that can run here matches")
        results = []
        for result in self.compare_all({name: tests[name] for name in built}):
            results.append(result)
            if result.verdict() == "FAILED":
                tail = result.output.splitlines()[::-1][: self.options.tail][::-1]
                print(f"FAILED {result.name}: {result.faults['libacc']}", *tail, sep="\n")

        for verdict in ["passed though listed", "failed as under libgomp"]:
            if names := [result.name for result in results if result.verdict() == verdict]:
                print(f"{verdict}: {' '.join(names)}")
        if unbuilt := sorted(set(supported) - set(built)):
            print(f"GCC could not build: {' '.join(unbuilt)}")
        counts = Counter(result.verdict() for result in results)
        counts["not for this device"] = len(tests) - len(supported)
        counts["not built"] = len(unbuilt)
        summary = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
        print(f"{hardware}\n{len(tests)} tests: {summary}")
        if on_libgomp := [r.faults["libgomp"] for r in results if "libgomp" in r.faults]:
            print(f"libgomp passed {on_libgomp.count(None)} of the {len(on_libgomp)} that it ran")
        if self.options.out:
            self.options.out.mkdir(parents=True, exist_ok=True)
            records = [dataclasses.asdict(r) | {"verdict": r.verdict()} for r in results]
            (self.options.out / "gcc_suite.json").write_text(json.dumps(records, indent=1))
        return 1 if counts["FAILED"] else 0


def main() -> int:
    """The entry point in a bundle."""
    parser = argparse.ArgumentParser(prog="run", description=__doc__)
    add_options(parser, device="nvidia", jobs=8)
    return Runner(parser.parse_intermixed_args(), WORKSPACE / "suite", WORKSPACE / LIBRARY).run()


if __name__ == "__main__":
    sys.exit(main())
