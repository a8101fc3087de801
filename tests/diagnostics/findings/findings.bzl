"""Declares a faulty program with the tests of it and of its corrected twin."""

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

def finding(name, expect, tags = [], wrapper = False):
    """Requires that the checker fails a program, and finds nothing once it is fixed.

    Args:
      name: the program's source, without `.c`.
      expect: regular expressions for the report on the faulty program.
      tags: for both tests.
      wrapper: as for acc_program.
    """
    acc_program(name = name, srcs = [name + ".c"], wrapper = wrapper)
    common = {
        "env": {"LIBACC_CHECK": "pedantic"},
        "fast_paths": ["on"],
        "program": name,
        "tags": tags,
        "ways": ["checked"],
    }
    acc_program_test(name = name + "_test", expect_failure = True, expect_output = expect, **common)
    acc_program_test(
        name = name + "_fixed_test",
        args = ["fixed"],
        expect_output = ["check: 0 errors, 0 pieces of advice\n(?!  Nothing)"],
        **common
    )
