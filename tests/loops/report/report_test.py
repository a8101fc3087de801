"""Compiles the sources beside it, and compares the compiler's messages with their comments."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOLS = {Path(path).name: Path(path).absolute() for path in sys.argv[1:]}
SOURCES = {"loops.c": "acc-gcc", "loops.f90": "acc-gfortran"}
FOLDER = Path("tests/loops/report").absolute()


def messages(source: str, flags: list[str]) -> dict[int, str]:
    """Returns them by line."""
    with tempfile.TemporaryDirectory() as folder:
        plugin = str(TOOLS["libacc_plugin.so"])
        output = subprocess.run(
            [TOOLS[SOURCES[source]], "-O1", "-S", "-foffload=disable", *flags, FOLDER / source],
            cwd=folder,
            env=os.environ | {"LIBACC_PLUGIN": plugin, "LIBACC_PREFIX": folder, "LC_ALL": "C"},
            stderr=subprocess.PIPE,
            text=True,
            check=True,
        ).stderr
    by_line: dict[int, str] = {}
    for line, text in re.findall(rf"{source}:(\d+):(.*?)(?=^\S*{source}:|\Z)", output, re.S | re.M):
        # Without the source line that GCC quotes.
        by_line[int(line)] = by_line.get(int(line), "") + re.sub(r"\n +\d* \|.*", "", text)
    return by_line


def comments(source: str, kind: str) -> dict[int, str]:
    lines = enumerate((FOLDER / source).read_text().splitlines(), 1)
    return {n: line.partition(f" {kind}: ")[2] for n, line in lines if f" {kind}: " in line}


class ReportTest(unittest.TestCase):
    def check(self, expected: dict[int, str], said: dict[int, str]) -> None:
        self.assertTrue(expected)
        for line, text in expected.items():
            with self.subTest(line=line):
                self.assertIn(text, said.get(line, ""))

    def test_reports_each_loop_in_the_order_of_the_source(self) -> None:
        for source in SOURCES:
            said = messages(source, ["-Minfo=accel"])
            self.check(comments(source, "report"), said)
            self.assertEqual(list(said), sorted(said))

    def test_notes_only_the_constructs_that_stay_on_one_thread_unasked(self) -> None:
        for source in SOURCES:
            said, expected = messages(source, []), comments(source, "note")
            self.check(expected, said)
            self.assertEqual(said.keys(), expected.keys())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
