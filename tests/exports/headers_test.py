"""The C headers compile under old and new standards, and offer what GCC's do."""

from __future__ import annotations

import itertools
import subprocess
import unittest
from pathlib import Path

HEADERS = sorted(path.name for path in Path("include").glob("*.h"))
STRICT = ["-pedantic-errors", "-Wall", "-Wextra", "-Werror"]
MODES = [[], ["-O2", "-fopenacc", "-foffload=disable"]]

LIKE_GCC = """
#include <acc_prof.h>
static_assert(acc_ev_wait_end == 25 && _ACC_PROF_INFO_VERSION == 201711, "");
static_assert(_ACC_PROF_INFO_VALID_BYTES == 72 && _ACC_API_INFO_VALID_BYTES == 40, "");
static_assert(_ACC_DATA_EVENT_INFO_VALID_BYTES == 56, "");
static_assert(_ACC_LAUNCH_EVENT_INFO_VALID_BYTES == 56, "");
static_assert(_ACC_OTHER_EVENT_INFO_VALID_BYTES == 24, "");
"""


class HeadersTest(unittest.TestCase):
    def compile(self, standard: str, source: str, *flags: str) -> None:
        language = "c++" if "++" in standard else "c"
        command = ["gcc", f"-std={standard}", *flags, "-fsyntax-only", "-x", language, "-"]
        result = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 0, f"{command}\n{source}\n{result.stderr}")

    def test_each_header_stands_alone_under_each_standard(self) -> None:
        self.assertLessEqual({"acc_callback.h", "acc_prof.h", "accx.h", "openacc.h"}, set(HEADERS))
        standards = ["c89", "c17", "c++98", "c++20"]
        for header, standard, mode in itertools.product(HEADERS, standards, MODES):
            self.compile(standard, f"#include <{header}>\n" * 2, "-Iinclude", *STRICT, *mode)

    def test_the_constants_are_those_of_gcc(self) -> None:
        for folders, mode in itertools.product([[], ["-Iinclude"]], MODES):
            self.compile("c++11", LIKE_GCC, *folders, *mode)

    def test_a_program_may_declare_a_routine_itself(self) -> None:
        own = 'extern "C" int acc_get_default_async(void);\n'
        self.compile("c++17", f"{own}#include <openacc.h>\n{own}", "-Iinclude", *STRICT)

    def test_they_may_be_included_with_c_linkage(self) -> None:
        self.compile("c++98", 'extern "C" {\n#include <openacc.h>\n}\n', "-Iinclude")

    def test_the_last_event_follows_the_error_in_either_order(self) -> None:
        for order in itertools.permutations(["acc_prof.h", "acc_callback.h"]):
            source = "".join(f"#include <{header}>\n" for header in order)
            source += 'static_assert(acc_ev_last == acc_ev_error + 1, "");\n'
            self.compile("c++11", source, "-Iinclude")


if __name__ == "__main__":
    unittest.main()
