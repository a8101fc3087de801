"""Turns self-checking sources that need the wrappers into tests."""

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

# buildifier: disable=unnamed-macro
def wrapped_programs(flags = {}, partners = {}, tests = {}, tags = []):
    """Declares `NAME` and `NAME_test` for each source of the package, which must exit with 0.

    Args:
      flags: further options for the compiler and the linker, by source.
      partners: further sources in fixed form, by source.
      tests: further arguments of acc_program_test, by source.
      tags: for each test.
    """
    headers = native.glob(["*.inc"], allow_empty = True) + ["//tests/support"]
    for source in native.glob(["*.c", "*.cpp", "*.f90", "*.F90"], allow_empty = True):
        name = source.rpartition(".")[0]
        options = flags.get(source, [])
        acc_program(
            name = name,
            srcs = [source] + partners.get(source, []) + headers,
            copts = options,
            linkopts = options,
            tags = tags,
            wrapper = True,
        )
        acc_program_test(
            name = name + "_test",
            fast_paths = ["on"],
            program = name,
            tags = tags,
            **tests.get(source, {})
        )
