# Bad input gets one clear message and an error exit.

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

PROGRAMS = [
    "sections",
    "values",
]

[acc_program(
    name = name,
    srcs = [
        name + ".c",
        "//tests/support",
    ],
    copts = ["-fno-optimize-sibling-calls"],
    libacc_headers = True,
) for name in PROGRAMS]

[acc_program_test(
    name = name + "_test",
    size = "medium",
    devices = [
        "emulated",
        "stand_in",
    ],
    fast_paths = ["on"],
    program = name,
    ways = ["linked"],
) for name in PROGRAMS]
