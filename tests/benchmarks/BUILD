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
