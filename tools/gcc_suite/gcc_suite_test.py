"""Tests the reading of DejaGnu directives and the judging of outcomes."""

from __future__ import annotations

import unittest
from pathlib import Path

from tools.gcc_suite import dejagnu, judge
from tools.gcc_suite.dejagnu import Directives
from tools.harness.process import Outcome

FACTS = {"x86_64-linux-gnu", "gpu"}


def parse(source: str) -> Directives:
    return dejagnu.parse(source, FACTS, ["-O2", "-DSHARED=0"])


class DirectiveTest(unittest.TestCase):
    def test_splits_tcl_words(self) -> None:
        words = dejagnu.split_words(r'a "b c" { d { e } } "" "\\\[x\n\""')
        self.assertEqual(words, ["a", "b c", " d { e } ", "", '\\[x\n"'])

    def test_refuses_unbalanced_words(self) -> None:
        for text in ["{ a", '"a']:
            with self.assertRaises(ValueError):
                dejagnu.split_words(text)

    def test_evaluates_selectors(self) -> None:
        for selector in ["*-*-*", "gpu", "! host", "host || gpu", "{ gpu && { ! host } }"]:
            self.assertTrue(dejagnu.holds(selector, FACTS), selector)
        for selector in ["arm*-*-*", " host ", "! gpu", "gpu && host", "! { host || gpu }"]:
            self.assertFalse(dejagnu.holds(selector, FACTS), selector)

    def test_a_file_with_no_directive_runs(self) -> None:
        self.assertEqual(parse("int main() {}"), Directives())

    def test_notices_a_test_that_times_itself(self) -> None:
        self.assertTrue(parse("gettimeofday (&start, NULL);").reads_clock)
        self.assertTrue(parse('#include "timer.h"').reads_clock)

    def test_reads_the_action_and_its_target(self) -> None:
        self.assertFalse(parse("/* { dg-do compile } */").runs)
        self.assertTrue(parse("! { dg-do run { target gpu } }").supported)
        self.assertFalse(parse("// { dg-do run { target { ! gpu } } }").supported)
        self.assertFalse(parse("{ dg-require-effective-target cublas }").supported)

    def test_skips_by_selector_and_flags(self) -> None:
        for arguments, supported in [
            ("{ *-*-* }", False),
            ("{ host }", True),
            ('{ *-*-* } { "-DSHARED=1" }', True),
            ('{ *-*-* } { "-O0" "-O2" } { "" }', False),
            ('{ *-*-* } { "*" } { "-DSHARED=0" }', True),
            ('{ *-*-* } { "*" } { "-O2 -g" }', False),
        ]:
            with self.subTest(arguments):
                self.assertEqual(parse(f'{{ dg-skip-if "why" {arguments} }}').supported, supported)

    def test_collects_what_applies(self) -> None:
        test = parse(
            r"""
            /* { dg-additional-options "-a -b" } because. */
            /* { dg-additional-options -c { target host } } */
            /* { dg-additional-sources more.c } */
            /* { dg-set-target-env-var DIM "8::" } */
            /* { dg-output "one\[0-9\]" } */
            /* { dg-output "two" { target host } } */
            /* { dg-output "three" { xfail *-*-* } } */
            /* { dg-shouldfail "" { gpu } } */
            /* { dg-xfail-run-if "bug" { host } } */
            """
        )
        expected = Directives(
            flags=["-a", "-b"],
            sources=["more.c"],
            env={"DIM": "8::"},
            output=["one[0-9]"],
            should_fail=True,
        )
        self.assertEqual(test, expected)


class JudgeTest(unittest.TestCase):
    def test_a_passing_test_needs_its_whole_output(self) -> None:
        test = Directives(output=["a\n", "b"])
        self.assertIsNone(judge.fault(test, Outcome(0, "a\nb")))
        self.assertIsNotNone(judge.fault(test, Outcome(0, "b\na\n")))
        self.assertIsNotNone(judge.fault(test, Outcome(1, "a\nb")))

    def test_a_failing_test_needs_its_marker_but_not_the_wording(self) -> None:
        test = Directives(should_fail=True, output=["CheCKpOInT1\n", "libgomp: no"])
        self.assertIsNone(judge.fault(test, Outcome(1, "CheCKpOInT1\nlibacc: never")))
        self.assertIsNotNone(judge.fault(test, Outcome(1, "libacc: too early")))
        self.assertIsNotNone(judge.fault(test, Outcome(0, "CheCKpOInT1\n")))
        self.assertIsNotNone(judge.fault(test, Outcome(None, "CheCKpOInT1\n")))

    def test_only_an_unlisted_difference_fails_the_run(self) -> None:
        def verdict(listed: bool, **faults: str | None) -> str:
            return judge.Result("t", listed, False, faults).verdict()

        self.assertEqual(verdict(False, libacc="crash"), "FAILED")
        self.assertEqual(verdict(False, libacc="crash", libgomp=None), "FAILED")
        self.assertEqual(verdict(False, libacc="a", libgomp="b"), "failed as under libgomp")
        self.assertEqual(verdict(True, libacc="crash", libgomp=None), "differed as expected")
        self.assertEqual(verdict(True, libacc=None), "passed though listed")

    def test_a_difference_needs_a_device_and_a_reason(self) -> None:
        text = "# comment\n\na.c all one reason\nb.c emulated another\n"
        self.assertEqual(judge.read_differences(text, "nvidia", 12), {"a.c": "one reason"})
        with self.assertRaises(ValueError):
            judge.read_differences("a.c all\n", "nvidia", 12)

    def test_a_difference_holds_from_its_release_on(self) -> None:
        text = "a.c all old\n[From GCC 14 on]\nb.c all new\n"
        self.assertEqual(list(judge.read_differences(text, "nvidia", 13)), ["a.c"])
        self.assertEqual(list(judge.read_differences(text, "nvidia", 14)), ["a.c", "b.c"])

    def test_the_differences_on_a_gpu_do_not_grow(self) -> None:
        text = Path("tools/gcc_suite/expected_differences.txt").read_text()
        self.assertLessEqual(len(judge.read_differences(text, "nvidia", 12)), 51)


if __name__ == "__main__":
    unittest.main()
