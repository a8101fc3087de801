# Guards for the fast paths. They count what reaches the driver, since timing
# needs a GPU and a quiet machine.

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

CASES = {
    "copies": [
        "deep_copy",
        "parent_update",
        "row_updates",
    ],
    "launches": [
        "synchronous_launch",
        "queued_launch",
        "reduction",
        "large_arguments",
        "work_array",
        "queues_share_a_struct",
    ],
    "memory": [
        "growing_blocks",
        "changing_sizes",
        "queued_frees",
        "pinned_memory",
        "shutdown_frees_all",
        "another_threads_shutdown_makes_room",
    ],
}

[acc_program(
    name = program,
    srcs = [
        program + ".c",
        "counts.h",
        "//tests/stand_in:program_headers",
    ],
) for program in CASES]

[acc_program_test(
    name = case + "_test",
    args = [case],
    devices = ["stand_in"],
    fast_paths = ["on"],
    program = ":" + program,
    tags = ["threads"] if "thread" in case else [],
    ways = ["linked"],
) for program, cases in CASES.items() for case in cases]

acc_program(
    name = "unused_results",
    srcs = [
        "counts.h",
        "unused_results.c",
        "//tests/stand_in:program_headers",
    ],
    offload = False,
    wrapper = True,
)

acc_program_test(
    name = "unused_results_test",
    devices = ["stand_in"],
    fast_paths = ["on"],
    program = "unused_results",
)
