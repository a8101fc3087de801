"""Decides whether a test of GCC's passed, and whether libacc's failures are the expected ones."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tools.gcc_suite.dejagnu import Directives
from tools.harness.process import Outcome

MARKER = re.compile(r"CheCKpOInT\d*")


def fault(test: Directives, outcome: Outcome) -> str | None:
    """Returns why the test failed, or None if it passed."""
    if outcome.status is None or (outcome.status != 0) != test.should_fail:
        return outcome.ending() + (", but it should fail" if outcome.status == 0 else "")
    patterns = test.output
    if test.should_fail:
        # The markers show that it failed in the right place; the wording is the runtime's own.
        patterns = [f".*{marker}" for marker in MARKER.findall("".join(patterns))]
    # As in Tcl, a dot also matches a newline.
    if not re.search("".join(patterns), outcome.output, re.DOTALL):
        return f"the output lacks {''.join(patterns)[:120]!r}"
    return None


def read_differences(text: str, device_type: str, release: int) -> dict[str, str]:
    """Returns the reason for each test that the list has for the device and that release of GCC."""
    reasons = {}
    for number, line in enumerate(text.splitlines(), 1):
        if (heading := re.fullmatch(r"\[From GCC (\d+) on]", line)) and int(heading[1]) > release:
            break
        if heading or not line.strip() or line.startswith("#"):
            continue
        fields = line.split(None, 2)
        if len(fields) != 3 or fields[1] not in ("all", "nvidia", "emulated"):
            raise ValueError(f"line {number} is not `TEST all|nvidia|emulated REASON`: {line}")
        if fields[1] in ("all", device_type):
            reasons[fields[0]] = fields[2]
    return reasons


@dataclass
class Result:
    name: str
    listed: bool  # Among the expected differences.
    known_failure: bool
    faults: dict[str, str | None]  # For each runtime that ran it.
    output: str = ""  # The end of libacc's.

    def verdict(self) -> str:
        if self.faults["libacc"] is None:
            return "passed though listed" if self.listed else "passed"
        if self.faults.get("libgomp", self.known_failure):
            return "failed as under libgomp"
        return "differed as expected" if self.listed else "FAILED"
