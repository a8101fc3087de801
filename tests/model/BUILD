# Random programs run on libacc and on a reference model; docs/reliability.md
# says how.

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

acc_program(
    name = "model",
    srcs = glob([
        "*.cc",
        "*.h",
    ]) + ["kernels.c"],
    libacc_headers = True,
    source_copts = {
        source: [
            "-std=c++20",
            "-fno-openacc",
            "-g1",
            # The loops over bytes are worth vectorising; the rest is not hot.
            "-O3" if source == "memory.cc" else "-O1",
        ]
        for source in glob(["*.cc"])
    },
    visibility = ["//tests/threads:__pkg__"],
)

acc_program_test(
    name = "emulated_test",
    size = "medium",
    args = ["--operations=300000"],
    devices = ["emulated"],
    program = "model",
    ways = ["linked"],  # The checker rightly objects to copying undefined bytes.
)

# The stand-in interprets kernels, so its arrays stay small.
acc_program_test(
    name = "stand_in_test",
    size = "medium",
    args = [
        "--operations=10000",
        "--seed=1000000",
        "--max-array=100000",
    ],
    devices = ["stand_in"],
    program = "model",
)

# Shared memory breaks the model's rules, which shows that it can fail.
acc_program_test(
    name = "shrinking_test",
    devices = ["host"],
    expect_failure = True,
    expect_output = [r"^It shrinks to this.*\n(  .*\n){1,3}byte \d+ should be"],
    fast_paths = ["on"],
    program = "model",
)

acc_program_test(
    name = "gpu_test",
    size = "medium",
    args = ["--operations=200000"],
    devices = ["gpu"],
    program = "model",
    tags = ["exclusive_gpu"],
)

# Copies that go in slices, with several threads and too little staging memory.
acc_program_test(
    name = "large_test",
    size = "medium",
    args = [
        "--operations=1500",
        "--seed=3000000",
        "--min-array=1500000",
        "--max-array=3000000",
    ],
    devices = [
        "emulated",
        "gpu",
    ],
    env = {
        "LIBACC_COPY_THREADS": "3",
        "LIBACC_PINNED_MEMORY": "2M",
    },
    fast_paths = ["on"],
    program = "model",
    tags = ["threads"],
    ways = ["linked"],
)

# From pinned memory, copies take other paths.
acc_program_test(
    name = "pinned_test",
    size = "medium",
    args = [
        "--operations=15000",
        "--seed=2000000",
        "--max-array=100000",
        "--pinned",
    ],
    devices = [
        "stand_in",
        "gpu",
    ],
    fast_paths = ["on"],
    program = "model",
)

acc_program(
    name = "findings",
    srcs = [
        "findings.c",
        "//tests/support",
    ],
    libacc_headers = True,
)

acc_program_test(
    name = "findings_test",
    program = "findings",
    ways = ["linked"],  # One case copies out undefined bytes on purpose.
)
