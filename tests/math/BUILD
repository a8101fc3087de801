# The device's mathematics. Plain GCC builds these programs, since libacc puts
# its functions in when it loads them.

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

SOURCES = {
    "accuracy": "accuracy.c",
    "intrinsics": "intrinsics.f90",
    "uses": "uses.c",
}

[acc_program(
    name = name,
    srcs = [
        source,
        "//tests/support",
    ],
    # So that every call stays one.
    copts = ["-fno-builtin"] if source.endswith(".c") else [],
) for name, source in SOURCES.items()]

[acc_program_test(
    name = name + "_test",
    devices = [
        "stand_in",
        "gpu",
    ],
    fast_paths = ["on"],
    program = name,
    ways = ["preloaded"],
) for name in SOURCES]
