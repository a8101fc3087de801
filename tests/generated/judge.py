"""Builds and runs cases, and compares what they print with what the model expects."""

from __future__ import annotations

import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.generated.model import agrees
from tests.generated.script import Expectation, Script
from tools.harness import process

HERE = Path(__file__).absolute().parent
SECONDS = 600


@dataclass(frozen=True)
class Verdict:
    name: str
    # Void if GCC, with no directive involved, refuses the case or gets a premise wrong.
    result: str  # passed, failed or void.
    reason: str = ""


def difference(expected: Expectation, line: str) -> str | None:
    label, _, rest = line.partition(":")
    seen = rest.split()
    if label != expected.label or len(seen) != len(expected.values):
        return line[:300]
    wrong = [i for i, pair in enumerate(zip(expected.values, seen)) if not agrees(*pair)]
    if not wrong:
        return None
    first = wrong[0]
    return (
        f"{label} has {seen[first]}, not {expected.values[first]}, at {first} ({len(wrong)} differ)"
    )


def compare(script: Script, lines: list[str]) -> Verdict:
    ending = Expectation("status", ("0",), script.steps + 1)
    for expected, line in zip([*script.expected, ending], [*lines, "no more output"]):
        if reason := difference(expected, line):
            is_void = expected.is_premise and not line.startswith("libacc:")
            return Verdict(
                script.name, "void" if is_void else "failed", f"step {expected.step}: {reason}"
            )
    return Verdict(script.name, "passed")


def first_error(outcome: process.Outcome) -> str:
    found = re.search(
        r"(internal compiler error|[Ee]rror|sorry|undefined reference).*", outcome.output
    )
    return found[0][:300] if found else outcome.ending()


class Judge:
    def __init__(self, prefix: Path | None, flags: list[str], folder: Path) -> None:
        self._wrappers = f"{prefix.absolute()}/bin/acc-" if prefix else "acc-"
        self._flags = [*flags, f"-I{HERE}", f"-I{folder}", "-w"]
        self._folder = folder
        for compiler, *arguments in [
            ["gcc", "-O1", "-c", str(HERE / "probes.c"), "-o", "probes.c.o"],
            ["gfortran", "-fsyntax-only", str(HERE / "probes.f90")],
            ["gcc", "probes.c.o", "-ldl"],  # Or each case would fail to link, one by one.
        ]:
            outcome = process.run([self._wrappers + compiler, *self._flags, *arguments], cwd=folder)
            if outcome.status != 0:
                raise OSError(f"cannot build the probes:\n{outcome.output}")

    def run(self, scripts: list[Script]) -> list[Verdict]:
        """They make one program, unless that does not compile."""
        with tempfile.TemporaryDirectory(dir=self._folder) as name:
            folder, dialect = Path(name), scripts[0].dialect
            source = folder / f"cases.{dialect.suffix}"
            source.write_text("\n".join(script.source() for script in scripts))
            arguments = [
                *self._flags,
                *["-ffree-line-length-none"] * dialect.is_fortran,
                str(source),
            ]
            link = [str(self._folder / "probes.c.o"), "-rdynamic", "-ldl", "-o", "cases"]
            built = process.run(
                [self._wrappers + dialect.compiler, *arguments, *link], timeout=SECONDS, cwd=folder
            )
            if built.status == 0:
                return self._execute(folder / "cases", scripts)
            if len(scripts) == 1:
                # Does GCC take it with no directive and no routine?
                source.write_text(re.sub(r".*\bacc_\w+\(.*", "", source.read_text()))
                plain = process.run(
                    [self._wrappers + dialect.compiler, *arguments, "-fno-openacc", "-c"],
                    timeout=SECONDS,
                    cwd=folder,
                )
                result, outcome = ("failed", built) if plain.status == 0 else ("void", plain)
                return [Verdict(scripts[0].name, result, f"compiling: {first_error(outcome)}")]
        half = len(scripts) // 2
        return self.run(scripts[:half]) + self.run(scripts[half:])

    def _execute(self, program: Path, scripts: list[Script]) -> list[Verdict]:
        device = {"ACC_DEVICE_TYPE": os.environ.get("ACC_DEVICE_TYPE", "emulated")}
        outcome = process.run([str(program), *(script.name for script in scripts)], device, SECONDS)
        sections = [
            text.splitlines() for text in re.split(r"^=== ", outcome.output, flags=re.M)[1:]
        ]
        printed = {lines[0]: lines[1:] for lines in sections}
        return [compare(script, printed.get(script.name, [outcome.ending()])) for script in scripts]
