# Loops that the plugin makes parallel, or must not. A new source here becomes a
# test.

load("//tests/facts:programs.bzl", "wrapped_programs")

wrapped_programs(
    devices = {"large_nests.f90": [
        "emulated",
        "gpu",
    ]},
    flags = {"stdpar.f90": ["--acc-do-concurrent"]},
)
