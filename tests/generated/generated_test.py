"""A short run of the generator, and one that shows that it can fail."""

from __future__ import annotations

import collections
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.generated import generate

FLAGS = ["-O0", "-foffload=disable"]


class GeneratedTest(unittest.TestCase):
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.prefix = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.prefix)
        archive = Path.cwd() / "libacc-linux-x86_64.tar.gz"
        subprocess.run(["tar", "xzf", archive, "--strip-components=1"], cwd=cls.prefix, check=True)

    def test_the_wrappers_get_every_byte_right(self) -> None:
        names = generate.names_from(0, 400, list(generate.KINDS))
        verdicts = list(generate.run_cases(names, self.prefix, FLAGS, jobs=1))
        self.assertEqual([each for each in verdicts if each.result == "failed"], [])
        results = collections.Counter(each.result for each in verdicts)
        self.assertGreater(results["passed"], 0.9 * len(names))

    def test_plain_gcc_does_not(self) -> None:
        names = generate.names_from(0, 8, ["lifetime"])
        verdicts = generate.run_cases(names, self.prefix, [*FLAGS, "--acc-no-lowering"], jobs=1)
        self.assertTrue(
            any(each.result == "failed" and each.reason.startswith("step") for each in verdicts)
        )


if __name__ == "__main__":
    unittest.main()
