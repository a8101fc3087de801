"""Makes bundles: folders that run on a machine with nothing but a GPU driver and Python.

A bundle holds compressed archives and `run`, which unpacks them into one tree and starts a Python
program there. The tree is laid out like a test's runfiles, so tests find their data as under Bazel.
"""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

from tools.harness.workspace import ROOT, TEST_GCC

# The GPU machine may have another GCC's libraries, or none.
SYSTEM_LIBRARIES = [
    "libatomic.so.1",
    "libbenchmark.so",
    "libgfortran.so.5",
    "libgomp-plugin-nvptx.so.1",
    "libgomp.so.1",
    "libquadmath.so.0",
]

RUN_SCRIPT = """#!/bin/sh
set -e
bundle=$(cd "$(dirname "$0")" && pwd)
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
trap 'exit 130' INT TERM
for archive in "$bundle"/*.tar.xz; do python3 -W ignore -m tarfile -e "$archive" "$tree"; done
LD_LIBRARY_PATH=$tree/libacc/system${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}:/usr/local/cuda/lib64 \\
  PYTHONPATH=$tree/libacc python3 -uBS "$tree/libacc/PROGRAM" "$@"
"""


def add_file(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)
    destination.chmod(0o755 if os.access(source, os.X_OK) else 0o644)


def strip(file: Path) -> None:
    subprocess.run(["strip", "--strip-debug", file], check=True)


def add_support_files(workspace: Path, python_packages: list[str]) -> None:
    for name in SYSTEM_LIBRARIES:
        found = Path(
            subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
        )
        if found.is_absolute():
            soname = subprocess.check_output(["objdump", "-p", found], text=True).split("SONAME")[1]
            add_file(found, workspace / "system" / soname.split()[0])
    for library in TEST_GCC.glob("carried/*") if TEST_GCC else []:
        add_file(library, workspace / "system" / library.name)
    for package in python_packages:
        for module in (ROOT / package).glob("*.py"):
            add_file(module, workspace / module.relative_to(ROOT))


def compress(folder: Path, archive: Path, place: str = ".") -> None:
    """Archives `folder`, so that it unpacks to `place` in the tree."""
    # The fastest match finder, with a window that spans the code which binaries have in common.
    xz = "xz --lzma2=preset=0,dict=32M,mf=hc4"
    partial = Path(f"{archive}.partial")
    options = ["-I", xz, "--sort=name", f"--transform=s,^[.],{place},"]
    subprocess.run(["tar", "cf", partial.absolute(), *options, "-C", folder, "."], check=True)
    partial.rename(archive)


def write_bundle(tree: Path, program: str, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    compress(tree, out / "tree.tar.xz")
    (out / "run").write_text(RUN_SCRIPT.replace("PROGRAM", program))
    (out / "run").chmod(0o755)
    megabytes = sum(archive.stat().st_size for archive in out.glob("*.tar.xz")) / 2**20
    print(
        f"Wrote {out} ({megabytes:.1f} MiB). Copy it to a machine with a GPU and call `run` in it."
    )
