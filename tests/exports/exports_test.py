"""What libacc.so offers to the loader, and what it asks of it.

A symbol that libacc lacks, or has under another version, binds to libgomp in silence.
"""

from __future__ import annotations

import re
import subprocess
import unittest
from pathlib import Path

LIBACC = "runtime/libacc.so.1"
OWN_VERSION = "LIBACC_1"
OPENACC_NAME = re.compile(r"acc_|GOACC_|GOMP_offload_(un)?register")
GLIBC = {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2"}
# The loader's reserve for a library that is opened late.
MAX_TLS_BYTES = 512

# What GCC 16 and GCC's development branch add.
LATER = {
    ("acc_memcpy_device", "OACC_2.6.1"),
    ("acc_memcpy_device_async", "OACC_2.6.1"),
    *(
        (f"acc_{action}_finalize_async_{form}_h_", "OACC_2.6.1")
        for action in ("copyout", "delete")
        for form in ("32", "64", "array")
    ),
    *((f"GOACC_{name}", "GOACC_2.5") for name in ("init", "shutdown", "set_device")),
}
# The plugin replaces every call of it.
MARKERS = {"accx_f_marked_present_"}


def output(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def exports(library: str) -> set[tuple[str, str]]:
    """Returns each name with each of its versions."""
    listing = output("nm", "--dynamic", "--defined-only", library)
    return set(re.findall(r"^\w+ [^A] ([^@\s]+)@*(\S*)$", listing, re.MULTILINE))


def declared_in_c() -> set[str]:
    text = "".join(path.read_text() for path in Path("include").glob("*.h"))
    names = re.findall(r"^(?!typedef|static)\w[\w *]* \**(accx?_\w*[^_])\(", text, re.MULTILINE)
    return set(names)


def declared_in_fortran() -> set[str]:
    """Returns the external names of the modules' interfaces."""
    text = "".join(path.read_text() for path in Path("include").glob("*.f90"))
    names = set()
    for block in re.findall(r"^ *interface.*?end interface", text.replace("&\n", ""), re.M | re.S):
        for name, rest in re.findall(r"(?:subroutine|function) (\w+) *\((.*)", block):
            label = re.search(r"name *= *['\"](\w+)", rest)
            names.add(label[1] if label else name if "bind(c" in rest else name + "_")
    return names


class ExportsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.exported = exports(LIBACC)
        self.names = {name for name, _ in self.exported}
        libgomp = exports(output("gcc", "-print-file-name=libgomp.so").strip())
        self.of_gcc = {entry for entry in libgomp if OPENACC_NAME.match(entry[0])}

    def test_has_the_symbols_of_libgomp_with_their_versions(self) -> None:
        self.assertGreaterEqual(len(self.of_gcc), 146)
        self.assertEqual((self.of_gcc | LATER) - self.exported, set())

    def test_its_own_version_is_the_default_of_every_name(self) -> None:
        listing = output("nm", "--dynamic", "--defined-only", LIBACC)
        self.assertEqual(set(re.findall(rf"(\w+)@@{OWN_VERSION}$", listing, re.M)), self.names)

    def test_has_what_the_headers_declare(self) -> None:
        self.assertLessEqual({"acc_init", "acc_prof_register", "accx_trim"}, declared_in_c())
        self.assertEqual((declared_in_c() | declared_in_fortran()) - self.names, MARKERS)

    def test_has_nothing_else(self) -> None:
        of_gcc = {name for name, _ in self.of_gcc | LATER}
        declared = declared_in_c() | declared_in_fortran()
        self.assertEqual(self.names - of_gcc - declared, set())

    def test_has_a_soname_and_needs_only_glibc(self) -> None:
        dynamic = output("readelf", "--dynamic", LIBACC)
        self.assertEqual(re.findall(r"\(SONAME\).*\[(.*)\]", dynamic), ["libacc.so.1"])
        self.assertLessEqual(set(re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic)), GLIBC)
        needed = re.findall(r" U (\S+)", output("nm", "--dynamic", "--undefined-only", LIBACC))
        self.assertIn("malloc@GLIBC_2.2.5", needed)
        self.assertEqual([name for name in needed if "@GLIBC_" not in name], [])

    def test_its_thread_local_storage_fits_the_reserve(self) -> None:
        segments = output("readelf", "--program-headers", "--wide", LIBACC)
        (size,) = re.findall(r"^ +TLS(?: +\w+){4} +(\w+)", segments, re.MULTILINE)
        self.assertLessEqual(int(size, 16), MAX_TLS_BYTES)


if __name__ == "__main__":
    unittest.main()
