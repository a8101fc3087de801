"""Tests that the harness fails what it must: every program test's verdict rests on it."""

from __future__ import annotations

import dataclasses
import unittest
from unittest import mock

from tools.harness import benchmarks, bundle_runner, process, program_runner
from tools.harness.process import Outcome

SPEC = program_runner.Spec(
    binaries={"linked": "a", "preloaded": "a.gomp"},
    library="/lib/libacc.so.1",
    devices=["emulated", "stand_in", "gpu"],
    fast_paths=["on", "off"],
    stand_in="/stand_in/libcuda.so.1",
)


class ProcessTest(unittest.TestCase):
    def test_reports_status_and_both_streams(self) -> None:
        outcome = process.run(["sh", "-c", "echo $A; echo b >&2; exit 3"], {"A": "a"})
        self.assertEqual((outcome.status, outcome.output), (3, "a\nb\n"))

    def test_ends_a_process_that_hangs(self) -> None:
        self.assertIsNone(process.run(["sleep", "1000"], timeout=0.05).status)

    def test_refuses_a_preload_that_the_loader_ignored(self) -> None:
        with self.assertRaises(OSError):
            process.run(["true"], {"LD_PRELOAD": "/no/such/libacc.so"})


class ProgramRunnerTest(unittest.TestCase):
    def test_only_status_zero_passes(self) -> None:
        self.assertIsNone(program_runner.fault(SPEC, Outcome(0, "")))
        for status in [1, -11, None]:
            self.assertIsNotNone(program_runner.fault(SPEC, Outcome(status, "")))

    def test_a_crash_or_a_sanitizer_report_is_no_expected_failure(self) -> None:
        spec = dataclasses.replace(SPEC, expect_failure=True)
        self.assertIsNone(program_runner.fault(spec, Outcome(1, "")))
        for status in [0, -11, None, program_runner.SANITIZER_STATUS]:
            self.assertIsNotNone(program_runner.fault(spec, Outcome(status, "")))

    def test_checks_every_pattern(self) -> None:
        spec = dataclasses.replace(SPEC, expect_output=["^a$", "b+"], reject_output=["c"])
        self.assertIsNone(program_runner.fault(spec, Outcome(0, "bb\na\n")))
        for output in ["a\n", "b\n", "a\nb\nc\n"]:
            self.assertIsNotNone(program_runner.fault(spec, Outcome(0, output)))

    def test_runs_on_the_gpu_only_when_asked(self) -> None:
        with mock.patch.dict("os.environ", clear=True):
            self.assertEqual(len(program_runner.variants(SPEC)), 8)
        with mock.patch.dict("os.environ", {"PROGRAM_TEST_DEVICE": "gpu"}):
            self.assertEqual({device for device, *_ in program_runner.variants(SPEC)}, {"gpu"})

    def test_environment_follows_the_variant(self) -> None:
        env = program_runner.environment(SPEC, "stand_in", "preloaded", "off")
        self.assertEqual(env["LD_PRELOAD"], SPEC.library)
        self.assertEqual(env["LIBACC_FAST_PATHS"], "0")
        self.assertIn("/stand_in", env["LD_LIBRARY_PATH"])
        env = program_runner.environment(SPEC, "gpu", "linked", "on")
        self.assertEqual(set(env), {"ACC_DEVICE_TYPE", "LD_LIBRARY_PATH"})
        self.assertNotIn("/stand_in", env["LD_LIBRARY_PATH"])


class BundleTest(unittest.TestCase):
    def test_a_test_that_ran_nothing_has_not_passed(self) -> None:
        self.assertEqual(bundle_runner.verdict(Outcome(0, "[  PASSED  ] 0 tests.")), "skipped")
        self.assertEqual(bundle_runner.verdict(Outcome(0, "[  PASSED  ] 10 tests.")), "passed")
        self.assertEqual(bundle_runner.verdict(Outcome(None, "")), "failed")

    def test_table_has_medians_and_ratios(self) -> None:
        cases: dict[str, benchmarks.Case] = {}
        for time in [9000, 1200, 1000]:
            benchmarks.record(cases, "libgomp", f"warming up\nlaunch {time} us\ncopy 5 GB/s\n")
        benchmarks.record(cases, "libacc", "launch   3.000 us\ncopy 20 GB/s\nnew 1.5 ms\n")
        self.assertEqual(
            benchmarks.table(cases).splitlines()[2:],
            [
                "| launch | us | 1,200 | 3 | 400 |",
                "| copy | GB/s | 5 | 20 | 4 |",
                "| new | ms |  | 1.5 |  |",
            ],
        )

    def test_a_twin_gives_a_ratio_and_must_have_the_same_checksum(self) -> None:
        cases: dict[str, benchmarks.Case] = {}
        benchmarks.record(cases, "cuda", "a 100 us checksum 1.234567890E+07\nb 1 us checksum 2\n")
        benchmarks.record(
            cases, "libacc", "a 110 us checksum  1.234567891E+07\nb 1 us checksum 2.00000001\n"
        )
        self.assertEqual(benchmarks.table(cases).splitlines()[2], "| a | us | 100 | 110 | 1.1 |")
        self.assertEqual([case.is_consistent() for case in cases.values()], [True, False])


if __name__ == "__main__":
    unittest.main()
