"""Installs libacc, moves the prefix, and uses it as a newcomer would."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tools.harness import process

WORKSPACE = Path.cwd()
PROJECT = WORKSPACE / "tests/install/project"
INSTALL = ["tools/installed/package/install.sh", "libacc-linux-x86_64.tar.gz"]
COMPILERS = {"hello.c": "gcc", "hello.cpp": "g++", "hello.f90": "gfortran"}

CODE_BLOCK = re.compile(r"^```(c|cpp|c\+\+|fortran)\n(.*?)^```", re.MULTILINE | re.DOTALL)
WHOLE_PROGRAM = re.compile(r"^(int main\(|end program)", re.MULTILINE)
BLOCK_COMPILERS = {"c": ("acc-gcc", "c"), "fortran": ("acc-gfortran", "f90")}


class InstallTest(unittest.TestCase):
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, scratch)
        env = os.environ | {"BUILD_WORKING_DIRECTORY": str(scratch)}
        subprocess.run([*INSTALL, "a first place"], env=env, check=True)
        cls.prefix = (scratch / "a first place").rename(scratch / "moved")

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=self.prefix.parent))

    def call(self, *command: str | Path) -> str:
        env = {
            "ACC_DEVICE_TYPE": "emulated",
            "PATH": f"{self.prefix}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{self.prefix}/lib/pkgconfig",
        }
        outcome = process.run([str(word) for word in command], env, cwd=self.folder)
        self.assertEqual(outcome.status, 0, f"{command}\n{outcome.output}")
        return outcome.output

    def build(self, *command: str | Path) -> None:
        self.assertNotIn("warning", self.call(*command))

    def check_has_facts(self, program: str) -> None:
        self.assertEqual(self.call(program), "hello 7\n")
        self.assertIn("accx_launch", self.call("objdump", "-T", program))

    def test_refuses_to_install_over_the_source(self) -> None:
        env = {"BUILD_WORKSPACE_DIRECTORY": str(self.folder)}
        outcome = process.run([*INSTALL, f"{self.folder}/."], env)
        self.assertEqual((outcome.status, list(self.folder.iterdir())), (1, []))
        self.assertIn("source folder", outcome.output)

    def test_wrappers(self) -> None:
        for source, compiler in COMPILERS.items():
            with self.subTest(source):
                self.build(f"acc-{compiler}", PROJECT / source, "-o", "hello")
                self.check_has_facts("./hello")

    def test_accrun_moves_an_existing_binary_to_libacc(self) -> None:
        flags = ["-fopenacc", "-foffload=disable", f"-I{self.prefix}/include"]
        self.call("gcc", *flags, PROJECT / "hello.c", "-o", "hello")
        self.assertEqual(self.call("accrun", "./hello"), "hello 7\n")
        self.assertIn("hello 7\n", self.call("accrun", "--check", "./hello"))

    def test_accinfo(self) -> None:
        self.assertIn("emulated", self.call("accinfo"))
        self.assertEqual(self.call("accinfo").count("the plugin fits"), 3)
        misfit = self.call("env", f"LIBACC_PLUGIN={self.prefix}/lib/libacc.so.1", "accinfo")
        self.assertEqual(misfit.count("the plugin does not fit: "), 3)
        self.assertIn("no plugin under /none", self.call("env", "LIBACC_PREFIX=/none", "accinfo"))

    @unittest.skipUnless(shutil.which("pkg-config"), "pkg-config is not installed")
    def test_pkg_config_with_the_library_before_the_sources(self) -> None:
        flags = shlex.split(self.call("pkg-config", "--cflags", "--libs", "libacc"))
        for source, compiler in COMPILERS.items():
            with self.subTest(source):
                self.build(compiler, *flags, PROJECT / source, "-o", "hello")
                self.check_has_facts("./hello")

    @unittest.skipUnless(shutil.which("cmake"), "CMake is not installed")
    def test_cmake(self) -> None:
        self.call("cmake", f"-DCMAKE_PREFIX_PATH={self.prefix}", PROJECT)
        self.build("cmake", "--build", ".")
        for source in COMPILERS:
            with self.subTest(source):
                self.check_has_facts("./" + source.replace(".", "_"))

    def test_needs_nothing_but_the_system_libraries(self) -> None:
        system = r"lib(c|m|dl|pthread|rt|gcc_s|stdc\+\+|acc)\.so|ld-linux"
        for file in [*self.prefix.glob("bin/*"), *self.prefix.glob("lib/*.so*")]:
            for library in re.findall(r"NEEDED +(\S+)", self.call("objdump", "-p", file)):
                self.assertRegex(library, system, file)

    def test_whole_programs_in_the_manual_build(self) -> None:
        programs = [
            (page.name, language, code)
            for page in [*WORKSPACE.glob("*.md"), *WORKSPACE.glob("docs/*.md")]
            for language, code in CODE_BLOCK.findall(page.read_text())
            if WHOLE_PROGRAM.search(code)
        ]
        self.assertTrue(programs)
        for page, language, code in programs:
            with self.subTest(page=page, start=code[:60]):
                compiler, extension = BLOCK_COMPILERS.get(language, ("acc-g++", "cpp"))
                (self.folder / f"block.{extension}").write_text(code)
                flags = ["-Werror=implicit-function-declaration"] if language == "c" else []
                self.call(compiler, *flags, "-foffload=disable", f"block.{extension}", "-lm")

    def test_tutorial(self) -> None:
        source = self.folder / "laplace.f90"
        page = (WORKSPACE / "docs/tutorial.md").read_text()
        for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
            lines = block.splitlines(keepends=True)
            if kind == "fortran":
                source.write_text(block)
            elif kind == "diff":
                old, new = ("".join(x[1:] for x in lines if x[0] != sign) for sign in "+-")
                self.assertEqual(source.read_text().count(old), 1)
                source.write_text(source.read_text().replace(old, new))
            else:
                self.check_console(lines)

    def check_console(self, lines: list[str]) -> None:
        """Runs each command, whose output must have the lines after it, in any order."""
        output = ""
        for line in lines:
            if line.startswith("$ "):
                output = self.call(*shlex.split(line[2:]))
            else:
                words = [".*" if word == "..." else re.escape(word) for word in line.split()]
                self.assertRegex(output, f"(?m)^ *{' +'.join(words)}$")


if __name__ == "__main__":
    unittest.main()
