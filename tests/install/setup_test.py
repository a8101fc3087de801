"""Tests tools/setup on a machine that has nothing on its PATH but what a test puts there."""

from __future__ import annotations

import os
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

    def provide(self, *commands: str, answer: str = "") -> None:
        """Adds commands that only record their arguments and print `answer`."""
        for command in commands:
            (self.home / command).write_text(f'#!/bin/sh\necho "$@" >>"$0.log"\necho {answer}\n')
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
        self.assertIn("apt-get install --no-install-recommends g++ gfortran python3 lld", output)
        self.assertIn("bazel=7.7.1", output)
        self.assertIn("LIBACC_ABSL", output)
        self.assertEqual(list(self.home.iterdir()), [])

    def test_with_no_installer_it_uses_what_is_installed(self) -> None:
        self.provide("g++", "gfortran", "python3", "ld.lld")
        self.provide("bazel", answer="bazel 7.4.1")
        self.assertEqual(self.setup("--check"), (1, ""))
        self.provide_file(self.home / "absl/lib/libabsl_base.a")
        self.provide_file(self.home / "cuda/include/cuda.h")
        self.env |= {"LIBACC_ABSL": f"{self.home}/absl", "CUDA_HOME": f"{self.home}/cuda"}
        self.assertEqual(self.setup("--check"), (0, ""))

    def test_another_version_of_bazel_does_not_serve(self) -> None:
        for version in ["no_version", "8.0.0"]:  # The first is what Debian's says.
            self.provide("bazel", answer=f"bazel {version}")
            self.assertIn("Bazel 7", self.setup()[1])

    def test_only_root_installs_debian_packages_and_says_so(self) -> None:
        self.provide("apt-get", "gfortran", "python3", "ld.lld", "micromamba")
        status, output = self.setup()
        log = self.home / "apt-get.log"
        if os.geteuid() == 0:
            self.assertEqual(status, 0)
            self.assertIn("installing system packages: g++ ", output)
            self.assertRegex(log.read_text(), r"^update.*\ninstall .* g\+\+ ")
        else:
            self.assertEqual((status, log.exists()), (1, False))

    def test_installs_and_announces_only_what_is_missing(self) -> None:
        self.provide("g++", "gfortran", "python3", "ld.lld", "micromamba")
        self.provide_file(self.home / ".cache/libacc/absl-prebuilt/lib/libabsl_base.a")
        status, output = self.setup()
        self.assertEqual(status, 0)
        calls = (self.home / "micromamba.log").read_text().splitlines()
        self.assertEqual([Path(call.split()[4]).name for call in calls], ["bazel", "cuda"])
        self.assertEqual(output.count("installing from conda-forge"), 2)


if __name__ == "__main__":
    unittest.main()
