"""Tests tools/setup on a machine that has nothing on its PATH but what a test puts there."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path


class SetupTest(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.home)
        self.env = {"HOME": str(self.home), "PATH": str(self.home)}

    def provide(self, *commands: str) -> None:
        """Adds commands that only record their arguments."""
        for command in commands:
            (self.home / command).write_text('#!/bin/sh\necho "$@" >>"$0.log"\n')
            (self.home / command).chmod(0o755)

    def provide_file(self, path: Path) -> None:
        path.parent.mkdir(parents=True)
        path.touch()

    def setup(self, *args: str) -> tuple[int, str]:
        done = subprocess.run(["tools/setup", *args], env=self.env, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def test_with_no_installer_it_names_the_packages_and_changes_nothing(self) -> None:
        status, output = self.setup()
        self.assertEqual(status, 1)
        self.assertIn("sudo apt-get install g++ gfortran python3", output)
        self.assertIn("bazel=7.7.1", output)
        self.assertIn("LIBACC_ABSL", output)
        self.assertEqual(list(self.home.iterdir()), [])

    def test_with_no_installer_it_uses_what_is_installed(self) -> None:
        self.provide("g++", "gfortran", "python3", "bazel")
        self.assertEqual(self.setup("--check"), (1, ""))
        self.provide_file(self.home / "absl/lib/libabsl_base.a")
        self.provide_file(self.home / "cuda/include/cuda.h")
        self.env |= {"LIBACC_ABSL": f"{self.home}/absl", "CUDA_HOME": f"{self.home}/cuda"}
        self.assertEqual(self.setup("--check"), (0, ""))

    def test_installs_and_announces_only_what_is_missing(self) -> None:
        self.provide("g++", "gfortran", "python3", "micromamba")
        self.provide_file(self.home / ".cache/libacc/absl-prebuilt/lib/libabsl_base.a")
        status, output = self.setup()
        self.assertEqual(status, 0)
        calls = (self.home / "micromamba.log").read_text().splitlines()
        self.assertEqual([Path(call.split()[4]).name for call in calls], ["bazel", "cuda"])
        self.assertEqual(output.count("installing from conda-forge"), 2)


if __name__ == "__main__":
    unittest.main()
