load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

acc_program(
    name = "yardstick",
    srcs = ["yardstick.c"],
    tags = ["benchmark"],
)

# The yardstick checks its own results. On a GPU it runs as a benchmark.
acc_program_test(
    name = "yardstick_test",
    size = "medium",
    devices = ["emulated"],
    expect_output = ["^solver "],
    fast_paths = ["on"],
    program = "yardstick",
    tags = ["nosan"],
    ways = ["preloaded"],
)

# The same sources through the wrappers. They run only on libacc.
[acc_program(
    name = name + "_wrapped",
    srcs = [
        name + ".c",
        "//tests/support",
    ],
    tags = ["benchmark"],
    wrapper = True,
) for name in [
    "workloads",
    "yardstick",
]]

# A bundle runs it beside loops.cu, and compares their checksums.
acc_program(
    name = "loops",
    srcs = ["loops.f90"],
    copts = [
        "-O3",
        "-ffree-line-length-none",
    ],
    tags = [
        "benchmark",
        "nosan",
    ],
    wrapper = True,
)

cc_binary(
    name = "sections",
    srcs = [
        "sections.cc",
        "//runtime:libacc.so.1",
    ],
    linkopts = ["-ldl"],
    tags = ["benchmark"],
    deps = [
        "//include:headers",
        "//tests/support:check",
        "@cuda//:cuda_h",
    ],
)

# `faces` has its directives lowered; `faces_plain` is what gfortran makes of them.
# Each is tested at a small size.
[
    (
        acc_program(
            name = name,
            srcs = srcs,
            tags = ["benchmark"],
            wrapper = name == "faces",
        ),
        acc_program_test(
            name = name + "_test",
            args = args,
            devices = ["emulated"],
            expect_output = ["^%s " % last_case],
            fast_paths = ["on"],
            program = name,
            ways = ["linked"],
        ),
    )
    for name, srcs, args, last_case in [
        (
            "faces",
            [
                "faces.f90",
                "timing.fi",
            ],
            ["10"],
            "faces_upload",
        ),
        (
            "faces_plain",
            [
                "faces.f90",
                "timing.fi",
            ],
            ["10"],
            "faces_upload",
        ),
        (
            "stencil",
            [
                "stencil.f90",
                "timing.fi",
            ],
            [
                "6",
                "3",
            ],
            "stencil_step",
        ),
        (
            "workloads",
            [
                "workloads.c",
                "//tests/support",
            ],
            ["--small"],
            "start_up",
        ),
    ]
]
