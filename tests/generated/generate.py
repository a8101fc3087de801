#!/usr/bin/env python3
"""Writes random programs, builds them with the wrappers, and compares every byte with a model.

A case's name is its seed. To see one again, give its name, with --print for its source.
A case is void if GCC gets it wrong where no directive has a part.
"""

from __future__ import annotations

import argparse
import collections
import itertools
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).absolute().parent.parent.parent))

from tests.generated import designators, layouts, lifetimes, scopes  # noqa: E402
from tests.generated.dialect import CPP, FORTRAN, C, Dialect  # noqa: E402
from tests.generated.judge import Judge, Verdict  # noqa: E402
from tests.generated.script import Script  # noqa: E402

# Each kind's writer and language, and its share of twenty cases.
KINDS: dict[str, tuple[Callable[[Script], None], Dialect, int]] = {
    "designator": (designators.write, FORTRAN, 8),
    "lifetime": (lifetimes.write, FORTRAN, 3),
    "layout_c": (layouts.write, C, 2),
    "layout_cpp": (layouts.write, CPP, 2),
    "layout_fortran": (layouts.write, FORTRAN, 2),
    "scope_c": (scopes.write, C, 1),
    "scope_cpp": (scopes.write, CPP, 1),
    "scope_fortran": (scopes.write, FORTRAN, 1),
}
CASES_IN_A_PROGRAM = 50


def kind_of(name: str) -> str:
    return name.rpartition("_")[0]


def write_case(name: str) -> Script:
    write, dialect, _ = KINDS[kind_of(name)]
    script = Script(name, dialect)
    write(script)
    return script


def names_from(first: int, count: int, kinds: list[str]) -> list[str]:
    turns = [kind for kind in kinds for _ in range(KINDS[kind][2])]
    return [f"{turns[number % len(turns)]}_{number}" for number in range(first, first + count)]


def programs(names: list[str]) -> Iterator[list[str]]:
    for _, group in itertools.groupby(sorted(names, key=kind_of), kind_of):
        same = list(group)
        for start in range(0, len(same), CASES_IN_A_PROGRAM):
            yield same[start : start + CASES_IN_A_PROGRAM]


def run_cases(
    names: list[str], prefix: Path | None, flags: list[str], jobs: int
) -> Iterator[Verdict]:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:
        judge = Judge(prefix, flags, Path(folder))

        def run(program: list[str]) -> list[Verdict]:
            return judge.run([write_case(name) for name in program])

        yield from itertools.chain.from_iterable(pool.map(run, programs(names)))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CASE", help="such as designator_17")
    parser.add_argument(
        "--prefix", type=Path, help="of libacc; by default, use the PATH's wrappers"
    )
    parser.add_argument("--cases", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the first case's number")
    parser.add_argument("--kind", action="append", choices=KINDS, help="only this; may be repeated")
    parser.add_argument("--flags", default="-O0 -foffload=disable", help="default: %(default)s")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--print", action="store_true", help="only print the cases' sources")
    parser.add_argument("--void", action="store_true", help="also tell why each void case is void")
    options = parser.parse_args()
    for name in options.names:
        if kind_of(name) not in KINDS or not name.isidentifier():
            parser.error(f"{name} is no case; a name is KIND_NUMBER")
    return options


def main() -> int:
    options = parse_arguments()
    names = options.names or names_from(options.first, options.cases, options.kind or list(KINDS))
    if options.print:
        print("\n".join(write_case(name).source() for name in names), end="")
        return 0
    tally: collections.Counter[str] = collections.Counter()
    for verdict in run_cases(names, options.prefix, options.flags.split(), options.jobs):
        tally[verdict.result] += 1
        if verdict.result == "failed" or (verdict.reason and (options.names or options.void)):
            print(f"{verdict.name} {verdict.result}: {verdict.reason}", flush=True)
    print(f"{tally['passed']} passed, {tally['failed']} failed, {tally['void']} void")
    return 1 if tally["failed"] or not tally["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
