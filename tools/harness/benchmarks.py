"""Collects the `NAME VALUE UNIT` lines that benchmarks print, and sets runtimes side by side."""

from __future__ import annotations

import math
import re
import statistics
from dataclasses import dataclass, field

RESULT_LINE = re.compile(r"^(\S+) +(\d[\d.]*(?:e[-+]?\d+)?) +([^\s\d]\S*)", re.MULTILINE)
CHECKSUM_LINE = re.compile(r"^(\S+) .* checksum +(\S+)$", re.MULTILINE)


@dataclass
class Case:
    unit: str
    samples: dict[str, list[float]] = field(default_factory=dict)  # By runtime.
    checksums: list[float] = field(default_factory=list)  # Of all runs.

    def is_consistent(self) -> bool:
        """Returns whether the checksums agree to nine digits."""
        return all(math.isclose(x, self.checksums[0], rel_tol=1e-9) for x in self.checksums)

    def over_cuda(self) -> float | None:
        """Returns libacc's time over that of the twin in CUDA."""
        cuda, acc = self.median("cuda"), self.median("libacc")
        return acc / cuda if cuda and acc else None

    def median(self, runtime: str) -> float | None:
        return statistics.median(self.samples[runtime]) if runtime in self.samples else None

    def speedup(self) -> float | None:
        """Returns how many times better libacc is than libgomp."""
        gomp, acc = self.median("libgomp"), self.median("libacc")
        if not gomp or not acc:
            return None
        return acc / gomp if self.unit.endswith("/s") else gomp / acc


def record(cases: dict[str, Case], runtime: str, output: str) -> None:
    for name, value, unit in RESULT_LINE.findall(output):
        cases.setdefault(name, Case(unit)).samples.setdefault(runtime, []).append(float(value))
    for name, value in CHECKSUM_LINE.findall(output):
        cases[name].checksums.append(float(value))


def figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 999.5 else f"{value:.3g}"


def table(cases: dict[str, Case]) -> str:
    has_twin = any("cuda" in case.samples for case in cases.values())
    peer, ratio = ("CUDA", "libacc ÷ CUDA") if has_twin else ("libgomp", "Times faster")
    rows = [f"| Case | Unit | {peer} | libacc | {ratio} |", "|---|---|--:|--:|--:|"]
    for name, case in cases.items():
        quotient = case.over_cuda() if has_twin else case.speedup()
        figures = map(figure, [case.median(peer.lower()), case.median("libacc"), quotient])
        rows.append(f"| {name} | {case.unit} | {' | '.join(figures)} |")
    return "\n".join(rows)
