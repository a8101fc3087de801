"""The flags with which clang's tools read a source of the project, from its root."""

from __future__ import annotations

import functools
import subprocess

from tools.harness.workspace import ABSEIL, CUDA, DEPS


@functools.cache
def include_flags() -> list[str]:
    gcc_headers = subprocess.check_output(["gcc", "-print-file-name=include"], text=True).strip()
    plugin = subprocess.check_output(["gcc", "-print-file-name=plugin"], text=True).strip()
    system = [
        f"{ABSEIL}/include",
        f"{DEPS}/cuda/targets/x86_64-linux/include",
        "/usr/include/x86_64-linux-gnu/mpi",
    ]
    last = [gcc_headers, f"{CUDA}/include", f"{plugin}/include"]
    return [
        "-I.",
        "-Iinclude",
        *(f"-isystem{d}" for d in system),
        *(f"-idirafter{d}" for d in last),
    ]


def compiler_flags(source: str) -> list[str]:
    return ["-std=gnu17" if source.endswith(".c") else "-std=c++20", *include_flags()]
