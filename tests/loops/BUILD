# Loops that the plugin makes parallel, or must not. A new source here becomes a
# test.

load("//tests/facts:programs.bzl", "wrapped_programs")

wrapped_programs(
    flags = {
        "bounds_checks.F90": ["-Mbounds"],
        "rare_stores.c": ["-Ofast"],
        "stdpar.f90": ["--acc-do-concurrent"],
    },
    tests = {"large_nests.f90": {"devices": [
        "emulated",
        "gpu",
    ]}},
)
