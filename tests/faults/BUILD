# What libacc does when the driver fails or the machine lacks something.

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

HEADERS = ["//tests/stand_in:program_headers"]

WORKLOAD = HEADERS + [
    "workload.c",
    "workload.h",
]

TWO_MESSAGES = r"libacc: error: [\s\S]*libacc: error: "

acc_program(
    name = "each_call",
    srcs = ["each_call.c"] + WORKLOAD,
    libacc_headers = True,
)

[acc_program_test(
    name = "each_call_%s_test" % case,
    size = "medium",
    args = [case],
    devices = ["stand_in"],
    program = ":each_call",
) for case in [
    "fails_once",
    "finds_no_memory",
    "poisons_the_context",
]]

acc_program(
    name = "shortages",
    srcs = ["shortages.c"] + WORKLOAD,
    libacc_headers = True,
    linkopts = ["-Wl,--export-dynamic-symbol=pthread_create"],
)

[acc_program_test(
    name = case + "_test",
    args = [case],
    devices = ["stand_in"],
    program = ":shortages",
    tags = ["threads"],
) for case in [
    "trims_and_retries",
    "waits_for_queued_frees",
    "malloc_returns_null",
]]

[acc_program_test(
    name = case + "_test",
    args = [case],
    devices = ["stand_in"],
    expect_failure = True,
    expect_output = [
        r"libacc: error: .*shortages.c:\d+.*out of memory",
        r"device: +\d+ bytes free of 67108864; libacc has \d+ live and \d+ more pooled",
        r"largest: +1048576 bytes in 1 from acc_malloc at shortages.c:\d+ .*\n +24 bytes in 2 from enter data at shortages.c:\d+",
        "the table is as before",
    ],
    program = ":shortages",
    reject_output = [TWO_MESSAGES],
    tags = ["threads"],
) for case in [
    "enter_data_is_undone",
    "construct_is_undone",
]]

acc_program_test(
    name = "no_threads_test",
    args = ["no_threads"],
    devices = ["stand_in"],
    env = {"LIBACC_COPY_THREADS": "4"},
    fast_paths = ["on"],
    program = ":shortages",
    tags = ["threads"],
)

# On these machines the workload still gives right results.
[acc_program_test(
    name = name + "_test",
    args = ["whole_workload"],
    devices = ["stand_in"],
    env = env,
    program = ":shortages",
    reject_output = ["libacc: error"],
    tags = ["threads"],
) for name, env in {
    "little_pinned_memory": {"STAND_IN_PINNED_MEMORY": "300000"},
    "no_pinned_memory": {"STAND_IN_PINNED_MEMORY": "0"},
    "old_driver": {"STAND_IN_DRIVER_VERSION": "11030"},
    "slow_gpu": {"STAND_IN_POLLS_PER_STEP": "100"},
    "old_gpu": {"STAND_IN_COMPUTE_CAPABILITY": "52"},
}.items()]

# On these it can't run, and must not fall back to the host.
[acc_program_test(
    name = name + "_test",
    args = ["whole_workload"],
    devices = ["stand_in"],
    env = env,
    expect_failure = True,
    expect_output = ["libacc: error: .*" + message],
    fast_paths = ["on"],
    program = ":shortages",
    reject_output = [TWO_MESSAGES],
    tags = ["threads"],
) for name, env, message in [
    (
        "ancient_driver",
        {"STAND_IN_DRIVER_VERSION": "10020"},
        "driver lacks cu.*11.3 or later",
    ),
    (
        "no_gpu",
        {"STAND_IN_DEVICES": "0"},
        "CUDA_ERROR_NO_DEVICE",
    ),
]]

# An empty file hides the machine's own driver, if it has one.
genrule(
    name = "empty_driver",
    outs = ["no_driver/libcuda.so.1"],
    cmd = "touch $@",
)

# `emulated` keeps the stand-in off the library path.
acc_program_test(
    name = "no_driver_test",
    args = ["whole_workload"],
    data = [":empty_driver"],
    devices = ["emulated"],
    env = {
        "ACC_DEVICE_TYPE": "nvidia",
        "LD_LIBRARY_PATH": "tests/faults/no_driver:runtime",
    },
    expect_failure = True,
    expect_output = ["libacc: error: .*no NVIDIA driver"],
    fast_paths = ["on"],
    program = ":shortages",
)

FAULT = "libacc: error: .*CUDA_ERROR_ILLEGAL_ADDRESS.*"

FAULTY_KERNEL = r"kernel launch_faulty_kernel\S*, launched by compute construct at poison.c:15 "

acc_program(
    name = "poison",
    srcs = ["poison.c"] + HEADERS,
    libacc_headers = True,
)

[acc_program_test(
    name = "poison_%s_test" % case,
    args = [case],
    devices = ["stand_in"],
    expect_failure = True,
    expect_output = [FAULT + r"\n  " + FAULTY_KERNEL],
    program = ":poison",
    reject_output = [TWO_MESSAGES],
    tags = ["threads"],
) for case in [
    "synchronous",
    "wait_for_queue",
    "poll_queue",
    "copy_back",
    "shut_down",
    "several_waiters",
]]

# Either of two queued kernels may have faulted, unless each runs at once.
[acc_program_test(
    name = "two_candidates_sync_%s_test" % sync,
    args = ["two_candidates"],
    devices = ["stand_in"],
    env = {"LIBACC_SYNC": sync},
    expect_failure = True,
    expect_output = [FAULT + after],
    program = ":poison",
    tags = ["threads"],
) for sync, after in {
    "off": r"\n  One of these faulted.*LIBACC_SYNC.*\n  kernel two_candidates.*\n  " + FAULTY_KERNEL,
    "on": r"\n  " + FAULTY_KERNEL,
}.items()]
