"""Uses the compiler wrappers from build systems, and with a GCC that has no plugin yet."""

from __future__ import annotations

import re
import shutil
import unittest
from pathlib import Path

from tests.sections.wrapper_fixture import SECTIONS, WrapperTest, install


class AnotherGcc(WrapperTest):
    """The machine's GCC, with no plugin in the prefix and with sources that build quickly."""

    def setUp(self) -> None:
        super().setUp()
        prefix = install(self.folder / "prefix")
        shutil.rmtree(prefix / "lib/libacc/plugin")
        self.sources = prefix / "share/libacc/plugin"
        self.env["LIBACC_PREFIX"] = str(prefix)
        self.write("a.c", "int a;\n")

    def test_the_installed_sources_are_whole(self) -> None:
        headers = self.call("gcc", "-print-file-name=plugin").strip() + "/include"
        for source in self.sources.rglob("*.cc"):
            for name in re.findall(r'#include "(.*)"', source.read_text()):
                self.assertTrue((self.sources / name).exists() or Path(headers, name).exists())

    def test_parallel_compilations_build_the_plugin_once(self) -> None:
        shutil.rmtree(self.sources / "tools")
        (self.sources / "plugin.cc").write_text(
            'int plugin_is_GPL_compatible, puts(const char*) __asm__("puts");\n'
            'extern "C" int plugin_init() { return puts("loaded") < 0; }\n'
        )
        output = self.call("sh", "-c", "for i in 1 2 3; do acc-gcc -c a.c -o $i.o & done; wait")
        self.assertEqual((output.count("building the plugin"), output.count("loaded")), (1, 3))
        self.assertEqual(self.call("acc-gcc", "-c", "a.c"), "loaded\n")

    def test_missing_headers_name_their_package(self) -> None:
        script = '#!/bin/sh\n[ "$1" = -print-file-name=plugin ] && echo plugin || exec gcc "$@"\n'
        (self.folder / self.write("bare-gcc", script)).chmod(0o755)
        self.env["COLLECT_GCC"] = "./bare-gcc"
        output = self.call("acc-gcc", "--acc-step", "cc1", "-fopenacc", "a.c", fails=True)
        self.assertRegex(output, r"\Aacc-gcc: error: .*gcc-\d+-plugin-dev.*\n\Z")


class BuildSystems(WrapperTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(SECTIONS / "project", self.folder, dirs_exist_ok=True)
        self.env |= {"CC": "acc-gcc", "CXX": "acc-g++", "FC": "acc-gfortran"}

    def check_builds(self, program: str, *build: str) -> None:
        """Also checks that a change to an included file is noticed."""
        self.call(*build)
        self.assertEqual(self.call(program), "103120023")
        for name, old, new, expected in [
            ("include/step.fi", "2", "1", "103123023"),
            ("include/directive.fi", "1:1", "3:3", "103123123"),
            ("fetch.h", "0:2", "0:1", "103023123"),
        ]:
            text = (self.folder / name).read_text()
            (self.folder / name).unlink()
            self.write(name, text.replace(old, new))
            self.call(*build)
            self.assertEqual(self.call(program), expected)

    @unittest.skipUnless(shutil.which("make"), "make is not installed")
    def test_make(self) -> None:
        self.check_builds("./main", "make")
        self.call("make", "--question")

    @unittest.skipUnless(shutil.which("cmake") and shutil.which("ninja"), "needs cmake and ninja")
    def test_cmake_with_ninja(self) -> None:
        self.call("cmake", "-G", "Ninja", "-B", "build")
        self.check_builds("build/main", "ninja", "-C", "build", "-j1")


if __name__ == "__main__":
    unittest.main()
