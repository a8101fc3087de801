load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

TWO_DEVICES = {
    "LIBACC_EMULATED_DEVICES": "2",
    "STAND_IN_DEVICES": "2",
}

acc_program(
    name = "threads",
    srcs = [
        "threads.c",
        "//tests/support",
    ],
    libacc_headers = True,
)

[acc_program_test(
    name = case + "_test",
    args = [case],
    env = TWO_DEVICES,
    program = "threads",
    tags = ["threads"],
) for case in [
    "lookups",
    "same_range",
    "same_variable",
    "shared_parent",
    "shutdown",
]]

# Each thread runs random programs on data of its own. They share the devices'
# tables, queues, pools and batches.
acc_program_test(
    name = "model_test",
    size = "medium",
    args = [
        "--operations=8000",
        "--threads=16",
        "--max-array=100000",
    ],
    env = TWO_DEVICES,
    program = "//tests/model",
    tags = ["threads"],
    ways = ["linked"],
)
