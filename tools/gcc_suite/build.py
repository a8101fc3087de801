"""Unpacks libgomp's OpenACC tests from Debian's source package of GCC and builds each one once."""

from __future__ import annotations

import dataclasses
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.gcc_suite import dejagnu
from tools.harness import process
from tools.harness.workspace import CUDA, TEST_GCC

SYSTEM = TEST_GCC or Path("/")
TESTS = "libgomp/testsuite"
FLAGS = [
    "-fopenacc",
    "-O2",
    "-fPIE",  # Debian's default, but recursive routines offload only if it is explicit.
    "-foffload=nvptx-none",
    "-foffload-options=nvptx-none=-Wa,--no-verify",
    "-foffload-options=-lm",
    "-DACC_DEVICE_TYPE_nvidia=1",
    "-DACC_MEM_SHARED=0",
]
FORTRAN = ["gfortran", "-foffload-options=-lgfortran"]
COMPILERS = {".c": ["gcc"], ".C": ["g++"]} | dict.fromkeys([".f", ".f90", ".F90", ".f95"], FORTRAN)

# DejaGnu's effective targets. The binaries are built for a GPU, and those that do not ask for
# NVIDIA's also run on the emulated device.
FACTS = {"x86_64-linux-gnu", "exceptions", "lto", "weak_undefined", "__OPTIMIZE__"}
FACTS |= {"offload_target_nvptx"}
TOOLKIT_FACTS = {"openacc_cuda", "openacc_cublas", "openacc_cudart"}
GPU_FACTS = FACTS | {"openacc_nvidia_accel_selected"}
if (CUDA / "include/cublas_v2.h").exists():
    GPU_FACTS |= TOOLKIT_FACTS


def compiler(name: str) -> str:
    return str(TEST_GCC / "bin" / name) if TEST_GCC else name


def find_release() -> int:
    return int(subprocess.check_output([compiler("gcc"), "-dumpversion"], text=True).split(".")[0])


def unpack(sources: Path) -> None:
    name = f"gcc-{find_release()}"
    archives = sorted((SYSTEM / "usr/src" / name).glob(f"{name}*.tar.xz"))
    if not archives:
        sys.exit(f"GCC's tests are missing: install Debian's package {name}-source")
    with tempfile.TemporaryDirectory(dir=sources.parent) as scratch:
        partial = Path(scratch, "sources")
        partial.mkdir()
        wanted = [f"*/{TESTS}/libgomp.*", "*/gcc/testsuite/*/goacc", "*/gomp-constants.h"]
        wanted += ["*/gfortran.fortran-torture/execute/math.f90"]
        options = ["-C", str(partial), "--strip-components=1", "--wildcards"]
        subprocess.run(["tar", "xf", archives[0], *options, *wanted], check=True)
        partial.rename(sources)


def compile_test(source: Path, test: dejagnu.Directives, binary: Path) -> None:
    """Leaves either `binary`, or the compiler's complaint beside it."""
    log = Path(f"{binary}.log")
    if binary.exists() or log.exists():
        return
    binary.parent.mkdir(parents=True, exist_ok=True)
    driver, *flags = COMPILERS[source.suffix]
    command = [compiler(driver), *flags, *FLAGS, "-w", "-s", "-o", "test"]
    command += [str(source.parent / name) for name in [source.name, *test.sources]]
    command += [f"-I{source.parent}", f"-I{source.parents[3]}/include", f"-I{CUDA}/include"]
    command += [f"-L{CUDA}/lib64", f"-L{CUDA}/lib64/stubs", *test.flags, "-lm", "-pthread"]
    # A test that only declares data refers to libgomp too late for --as-needed.
    command += ["-Wl,--no-as-needed", "-lgomp", "-Wl,--as-needed"]
    # Some tests ask for dumps, which land in the working folder.
    with tempfile.TemporaryDirectory(dir=binary.parent) as scratch:
        outcome = process.run(command, cwd=Path(scratch))
        if outcome.status == 0:
            Path(scratch, "test").rename(binary)
        else:
            log.write_text(outcome.output)


def update(file: Path, text: str) -> None:
    """Keeps the date of an unchanged file: dates decide whether the suite is packed again."""
    if not file.exists() or file.read_text() != text:
        file.write_text(text)


def build(cache: Path, jobs: int) -> None:
    """Fills `cache`/suite with the binaries, and with index.json, which describes them."""
    sources, suite = cache / "sources", cache / "suite"
    suite.mkdir(parents=True, exist_ok=True)
    if not sources.exists():
        unpack(sources)
    index = {}
    with ThreadPoolExecutor(jobs) as pool:
        builds = []
        for source in sorted((sources / TESTS).glob("libgomp.oacc-*/*")):
            if source.suffix not in COMPILERS or source.match("*-fortran/*.c"):
                continue
            text = source.read_text(errors="replace")
            on_gpu = dejagnu.parse(text, GPU_FACTS, FLAGS)
            if not on_gpu.runs:
                continue
            name = str(source.relative_to(sources / TESTS)).removeprefix("libgomp.oacc-")
            index[name] = {
                "nvidia": dataclasses.asdict(on_gpu),
                "emulated": dataclasses.asdict(dejagnu.parse(text, FACTS, FLAGS)),
            }
            if on_gpu.supported:
                builds.append(pool.submit(compile_test, source, on_gpu, suite / name))
        for finished in builds:
            finished.result()
    # Some tests load this from the working folder.
    update(suite / "subr.ptx", (sources / TESTS / "libgomp.oacc-c-c++-common/subr.ptx").read_text())
    update(suite / "release", str(find_release()))
    update(suite / "index.json", json.dumps(index, indent=1))
