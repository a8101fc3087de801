"""Turns a self-checking source file into a program and its test."""

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

# buildifier: disable=unnamed-macro
def self_checking_program(source, options):
    """Declares `NAME` and `NAME_test` for the source NAME.EXTENSION, which must exit with 0.

    Args:
      source: one C, C++ or Fortran file.
      options: `wrapper` and `libacc_headers` for acc_program; the rest for acc_program_test.
    """
    name = source.rpartition(".")[0]
    options = dict(options)
    acc_program(
        name = name,
        srcs = [source, "check.h", "//tests/support"],
        libacc_headers = options.pop("libacc_headers", False),
        wrapper = options.pop("wrapper", False),
    )
    acc_program_test(name = name + "_test", program = name, **options)
