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
        "@cuda//:cuda_h",
    ],
)
