"""Collects the `NAME VALUE UNIT` lines that benchmarks print, and sets runtimes side by side."""

from __future__ import annotations

import re
import statistics
from dataclasses import dataclass, field

RESULT_LINE = re.compile(r"^(\S+) +(\d[\d.]*(?:e[-+]?\d+)?) +([^\s\d]\S*)", re.MULTILINE)


@dataclass
class Case:
    unit: str
    samples: dict[str, list[float]] = field(default_factory=dict)  # By runtime.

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


def figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 999.5 else f"{value:.3g}"


def table(cases: dict[str, Case]) -> str:
    rows = ["| Case | Unit | libgomp | libacc | Times faster |", "|---|---|--:|--:|--:|"]
    for name, case in cases.items():
        figures = map(figure, [case.median("libgomp"), case.median("libacc"), case.speedup()])
        rows.append(f"| {name} | {case.unit} | {' | '.join(figures)} |")
    return "\n".join(rows)
