"""Runs accrun and accinfo as a user would, on a program that is linked with libgomp."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

HERE = Path("tests/diagnostics").absolute()
SAMPLE = str(HERE / "sample.gomp")
INSTALLED = {
    "bin": ["tools/installed/accrun/accrun", "tools/installed/accinfo/accinfo"],
    "lib": ["runtime/libacc.so.1", "runtime/check/libacc_check.so"],
}


def line(mark: str, source: str = "sample.c") -> str:
    """Returns "file:line" for the line that ends with the comment `mark`."""
    lines = (HERE / source).read_text().splitlines()
    (number,) = (n for n, text in enumerate(lines, 1) if text.endswith(f"/* {mark} */"))
    return f"{source}:{number}"


class ToolTest(unittest.TestCase):
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        # LD_PRELOAD cannot hold a space.
        cls.prefix = Path(tempfile.mkdtemp(prefix="my tools "))
        cls.addClassCleanup(shutil.rmtree, cls.prefix)
        for folder, files in INSTALLED.items():
            (cls.prefix / folder).mkdir()
            for file in files:
                shutil.copy(file, cls.prefix / folder)

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def run_tool(self, tool: str, *words: str, status: int = 0, **variables: str) -> str:
        result = subprocess.run(
            [self.prefix / "bin" / tool, *words],
            cwd=self.folder,
            env={"PATH": os.environ["PATH"], "ACC_DEVICE_TYPE": "emulated", **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout

    def accrun(self, *words: str, status: int = 0, **variables: Any) -> str:
        return self.run_tool("accrun", *words, status=status, **variables)

    def test_a_plain_run_prints_nothing_of_its_own(self) -> None:
        self.assertEqual(self.accrun(SAMPLE), "device 0\n")

    def test_the_log_names_each_operation_and_its_line(self) -> None:
        log = self.accrun("--log", SAMPLE, str(HERE / "plugin"))
        enter = rf"enter data at {line('enter')} \(in main\): "
        for pattern in [
            enter + "allocate 8000 bytes",
            enter + r"upload 8000 bytes, host 0x\w+ \(rho\), device 0x\w+ on emulated 0\n",
            enter + r"attach the pointer at host 0x\w+ \(grid\+8\)",
            rf"{line('kernel')} .*: launch .* on emulated 0 queue 4\n",
            rf"{line('wait')} .*: wait on emulated 0 queue 4\n",
            rf"{line('exit')} .*: download 8000 bytes",
            rf"{line('plugin', 'plugin.c')} \(in send\): upload 16 bytes",
        ]:
            self.assertRegex(log, pattern)

    def test_sites_are_named_without_debug_information(self) -> None:
        for option, site in [("--strip-debug", "main"), ("--strip-all", "bare")]:
            subprocess.run(["strip", option, SAMPLE, "-o", self.folder / "bare"], check=True)
            (self.folder / "bare").chmod(0o755)
            self.assertRegex(self.accrun("--log", "./bare"), rf"enter data at {site}\+0x\w+: ")

    def test_the_profile_adds_up_by_line(self) -> None:
        table = self.accrun("--profile", SAMPLE)
        self.assertEqual(table.count("profile: "), 1)
        self.assertRegex(table, rf" 3 +compute\* +compute construct at {line('kernel')} ")
        self.assertRegex(table, rf" 1 +7.812 KiB +[\d.]+ +upload +enter data at {line('enter')} ")
        self.assertNotIn("*", self.accrun("--profile", "--sync", SAMPLE))

    def test_the_timeline_has_threads_queues_and_memory(self) -> None:
        self.accrun("--trace", "run.json", SAMPLE)
        records = json.loads((self.folder / "run.json").read_text(encoding="utf-8"))
        tracks = {r["args"]["name"]: r["tid"] for r in records if r["name"] == "thread_name"}
        self.assertCountEqual(tracks, ["thread 0", "thread 1", "emulated 0 queue 4"])

        def slices(track: str) -> list[dict[str, Any]]:
            return [r for r in records if r["ph"] == "X" and r["tid"] == tracks[track]]

        queue = slices("emulated 0 queue 4")
        self.assertEqual([r["name"] for r in queue], ["launch"] * 3 + ["pending"])
        self.assertLess(queue[3]["ts"], queue[0]["ts"])
        (wait,) = (r for r in slices("thread 0") if r["name"] == f"wait {line('wait')}")
        self.assertAlmostEqual(queue[3]["ts"] + queue[3]["dur"], wait["ts"] + wait["dur"], 2)
        self.assertEqual(slices("thread 1")[-1]["name"], 'update odd "name"\\\ufffd.c:7')
        memory = [r["args"]["bytes"] for r in records if r["ph"] == "C"]
        self.assertEqual(memory, [16, 8016, 16, 0])

    def test_a_timeline_that_cannot_be_written_is_reported(self) -> None:
        self.assertRegex(
            self.accrun("--trace", "missing/run.json", SAMPLE, status=1),
            'LIBACC_TRACE: cannot write "missing/run.json": No such file',
        )
        self.assertIn("cut short: No space", self.accrun("--trace", "/dev/full", SAMPLE))

    def test_each_rank_has_its_own_files(self) -> None:
        words = ["--log", "--output", "log-%r.txt", "--trace", "run.json", SAMPLE]
        self.assertEqual(self.accrun(*words, PMI_RANK="3"), "device 0\n")
        self.assertCountEqual(os.listdir(self.folder), ["log-3.txt", "run.3.json"])
        self.assertTrue((self.folder / "log-3.txt").read_bytes().startswith(b"libacc[3]: "))

    def test_ranks_are_bound_to_devices_in_turn(self) -> None:
        words = ["--bind", "--emulated-devices=3", SAMPLE]
        for name in ["OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"]:
            variables: dict[str, Any] = {"SLURM_LOCALID": "0", name: "5"}
            self.assertEqual(self.accrun(*words, **variables), "device 2\n")
        self.assertIn("no MPI launcher", self.accrun(*words))

    def test_nvtx_ranges_nest(self) -> None:
        ranges = self.accrun("--nvtx", SAMPLE, NVTX_INJECTION64_PATH=str(HERE / "stand_in_nvtx.so"))
        self.assertIn(
            f"push enter data at {line('enter')} (in main)\npush upload\npop\npop", ranges
        )
        self.assertEqual(ranges.count("push "), ranges.count("pop\n"))

    def test_a_profiler_gets_events_with_positions(self) -> None:
        profiler = str(HERE / "profiler")
        events = self.accrun("--proflib", f"{profiler}; {profiler}", str(HERE / "sample"))
        self.assertEqual(events.count("registered with 1 host device"), 1)
        upload = f"event 20 construct 4 at {line('enter')} async -2 api 4 bytes 8000 of rho\n"
        self.assertIn(upload, events)
        self.assertIn(f"event 18 construct 0 at {line('kernel')} async 4 ", events)
        self.assertIn(upload, self.accrun(SAMPLE, LD_PRELOAD=profiler))

    def test_a_tool_hears_the_shutdown_before_its_objects_are_destroyed(self) -> None:
        output = self.accrun("--proflib", str(HERE / "static_tool"), str(HERE / "sample"))
        self.assertEqual(output, "device 0\n2 objects at the shutdown of type 16\n")

    def test_a_bad_profiler_is_named(self) -> None:
        for path, problem in [("/missing.so", "No such file"), (HERE / "plugin", "not define")]:
            output = self.accrun("--proflib", str(path), str(HERE / "sample"), status=1)
            self.assertRegex(output, f"ACC_PROFLIB: {re.escape(str(path))}.*{problem}")

    def test_only_the_fail_modes_fail_the_run_and_lose_no_output(self) -> None:
        program = str(HERE / "failing.gomp")
        self.assertRegex(self.accrun("--check", program), "error .* over ocean::rho .*")
        (self.folder / "result.txt").unlink()
        self.accrun("--check=fail", program, status=1)
        self.assertIn("complete", (self.folder / "result.txt").read_text())
        summary = self.accrun("--check=pedantic", SAMPLE)
        self.assertIn("libacc: check: 0 errors, 0 pieces of advice\n", summary)
        self.assertNotIn("not checked", summary)

    def test_the_checker_says_what_it_could_not_see(self) -> None:
        self.assertIn("Nothing was checked", self.accrun("--check", "--device-type=host", SAMPLE))
        by_hand = self.accrun("env", "LIBACC_CHECK=1", SAMPLE)
        self.assertIn("Calls of free were not checked", by_hand)

    def test_accrun_explains_its_own_failures(self) -> None:
        self.assertIn("cannot run ./missing", self.accrun("./missing", status=127))
        self.assertIn("LIBACC_LOG is", self.accrun(SAMPLE, status=125, LIBACC_LOG="loud"))
        self.assertIn("/x/lib/libacc.so.1", self.accrun(SAMPLE, status=125, LIBACC_PREFIX="/x"))

    def test_only_a_misspelt_setting_is_mentioned(self) -> None:
        output = self.accrun(SAMPLE, LIBACC_LGO="1", LIBACC_ROOT="/opt")
        self.assertIn("LIBACC_LGO is not a setting", output)
        self.assertNotIn("LIBACC_ROOT", output)

    def test_accinfo_shows_devices_and_settings(self) -> None:
        info = self.run_tool("accinfo", LIBACC_EMULATED_DEVICES="2", LIBACC_EMULATED_MEMORY="1g")
        self.assertRegex(info, "emulated 1 .* 1 GiB")
        self.assertIn("Programs run on emulated 0, because ACC_DEVICE_TYPE says so", info)
        self.assertRegex(info, r"\* LIBACC_EMULATED_MEMORY +1 GiB\n")
        self.assertIn("must be below 1", self.run_tool("accinfo", status=1, ACC_DEVICE_NUM="1"))

    def test_accinfo_says_why_there_is_no_gpu(self) -> None:
        info = self.run_tool("accinfo", ACC_DEVICE_TYPE="", CUDA_VISIBLE_DEVICES="")
        self.assertRegex(info, r"nvidia +none: \w+")
        self.assertIn("Programs run on host 0, because no GPU can be used", info)

    def test_tools_have_help_and_version(self) -> None:
        for tool in ["accrun", "accinfo"]:
            self.assertIn(f"Usage: {tool}", self.run_tool(tool, "--help"))
            self.assertRegex(
                self.run_tool(tool, "--version"), rf"^{tool} \(libacc\) \d+\.\d+\.\d+$"
            )


if __name__ == "__main__":
    unittest.main()
