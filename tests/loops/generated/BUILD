# Random loop nests, each compared with its result in order. The stand-in driver
# runs the threads forward in one test and backward in the other, so a race
# shows in at least one.

load("@rules_python//python:py_binary.bzl", "py_binary")
load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

py_binary(
    name = "generate",
    srcs = [
        "dialects.py",
        "generate.py",
    ],
)

_IN_ORDER = [
    "in_order.c",
    "in_order_f.f90",
]

_SOURCES = _IN_ORDER + [
    "nests.c",
    "nests_f.f90",
    "table.c",
]

genrule(
    name = "sources",
    outs = _SOURCES,
    cmd = "$(location :generate) 0 140 $(RULEDIR)",
    tools = [":generate"],
)

acc_program(
    name = "nests",
    srcs = _SOURCES + [
        "compare_nests.c",
        "nests.h",
    ],
    copts = ["-g0"],
    source_copts = {
        "in_order.c": ["-O0"],
        "in_order_f.f90": [
            "-O0",
            "-ffree-line-length-none",
        ],
        "nests_f.f90": ["-ffree-line-length-none"],
    },
    wrapper = True,
)

acc_program_test(
    name = "nests_test",
    expect_output = ["^140 nests, 0 wrong"],
    fast_paths = ["on"],
    program = "nests",
)

acc_program_test(
    name = "backward_test",
    devices = ["stand_in"],
    env = {"STAND_IN_BACKWARD": "1"},
    fast_paths = ["on"],
    program = "nests",
    tags = ["nosan"],
)
