"""Gives each test an installed prefix, and a folder in which to call the wrappers."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

WORKSPACE = Path.cwd()
SECTIONS = WORKSPACE / "tests/sections"
HOST_ONLY = "-foffload=disable"  # Linking for a GPU takes seconds.


def install(prefix: Path) -> Path:
    prefix.mkdir()
    archive = WORKSPACE / "libacc-linux-x86_64.tar.gz"
    subprocess.run(["tar", "xzf", archive, "--strip-components=1"], cwd=prefix, check=True)
    return prefix


class WrapperTest(unittest.TestCase):
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, scratch)
        cls.prefix = install(scratch / "prefix")

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=self.prefix.parent))
        (self.folder / "tmp").mkdir()
        self.env = os.environ | {
            "ACC_DEVICE_TYPE": "emulated",
            "CCACHE_DIR": str(self.folder / "ccache"),
            "LC_ALL": "C",
            "PATH": f"{self.prefix}/bin:{os.environ['PATH']}",
            "TMPDIR": str(self.folder / "tmp"),
            "XDG_CACHE_HOME": str(self.folder / "cache"),
        }

    def tearDown(self) -> None:
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def call(self, *command: str | Path, stdin: str = "", fails: bool = False) -> str:
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=self.env,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertEqual(result.returncode != 0, fails, f"{command}\n{result.stdout}")
        return result.stdout

    def write(self, name: str, text: str) -> str:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text.encode())
        return name

    def build_and_run(self, wrapper: str | Path, *arguments: str, stdin: str = "") -> None:
        """Also requires the build to be silent."""
        (self.folder / "a.out").unlink(missing_ok=True)
        self.assertEqual(self.call(wrapper, HOST_ONLY, *arguments, stdin=stdin), "")
        self.call("./a.out")

    def refusal(self, wrapper: str, name: str, text: str) -> str:
        return self.call(wrapper, "-c", self.write(name, text), fails=True)
