# The compiler wrappers, end to end.

load("@rules_python//python:py_library.bzl", "py_library")
load("@rules_python//python:py_test.bzl", "py_test")
load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

# Each program's sources, and what its error must say if it is to fail.
PROGRAMS = {
    "fixed_form": (
        [
            "fixed_form.f",
            "fetch_row.fi",
        ],
        [],
    ),
    "free_form": (
        [
            "free_form.F90",
            "fetch_edge.fi",
        ],
        [],
    ),
    "refused_in_c": (
        [
            "refused.c",
            "cube.h",
        ],
        [
            r"refused\.c:19",
            r"cube\[3\]\[0:rows\]\[0\]",
            r"dimension 1 \(6 elements",
            "first section stayed",
        ],
    ),
    "refused_in_fortran": (
        ["refused.f90"],
        [
            r"refused\.f90:6",
            r"u\(2, 1:5\)",
            "dimension 1",
        ],
    ),
    "sections": (
        [
            "sections.c",
            "cube.h",
        ],
        [],
    ),
    "templates": (
        [
            "templates.cpp",
            "cube.h",
        ],
        [],
    ),
}

[
    (
        acc_program(
            name = name,
            srcs = srcs + ["//tests/support"],
            copts = [
                "-Wall",
                "-Wextra",
                "-Werror",
            ] + (["-Wno-compare-reals"] if name == "free_form" else []),
            offload = False,
            wrapper = True,
        ),
        acc_program_test(
            name = name + "_test",
            expect_failure = bool(message),
            expect_output = message,
            program = name,
        ),
    )
    for name, (srcs, message) in PROGRAMS.items()
]

# These have kernels.
[
    (
        acc_program(
            name = name,
            srcs = srcs,
            wrapper = True,
        ),
        acc_program_test(
            name = name + "_test",
            program = name,
        ),
    )
    for name, srcs in {
        "calls": [
            "calls.F90",
            "//tests/support",
        ],
        "declared": [
            "declared.c",
            "//tests/support",
        ],
        "gcc_interfaces": ["gcc_interfaces.F90"],
        "items": [
            "items.F90",
            "//tests/support",
        ],
        "on_device": ["on_device.c"],
        "rewritten_cxx": [
            "rewritten.cpp",
            "//tests/support",
        ],
        "rewritten_fortran": [
            "rewritten.F90",
            "//tests/support",
        ],
    }.items()
]

acc_program(
    name = "fused_rows",
    srcs = [
        "fused_rows.f90",
        "take_transfers.c",
        "//tests/stand_in:program_headers",
    ],
    offload = False,
    wrapper = True,
)

acc_program_test(
    name = "fused_rows_test",
    devices = ["stand_in"],
    fast_paths = ["on"],
    program = "fused_rows",
    ways = ["linked"],
)

py_test(
    name = "wrappers_test",
    size = "medium",
    srcs = ["wrappers_test.py"],
    data = [
        "calls.F90",
        "fetch_row.fi",
        "fixed_form.f",
        "items.F90",
        "//tests/support:check.fi",
    ],
    tags = ["nosan"],
    deps = [":wrapper_fixture"],
)

py_test(
    name = "builds_test",
    size = "medium",
    srcs = ["builds_test.py"],
    data = glob(["project/**"]),
    tags = ["nosan"],
    deps = [":wrapper_fixture"],
)

py_library(
    name = "wrapper_fixture",
    srcs = ["wrapper_fixture.py"],
    data = ["//:dist"],
    tags = ["nosan"],
)
