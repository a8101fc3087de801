# Programs for all that the rewriting of kernels could break. GCC's PTX differs
# widely between -O0 and -O2, so each is built both ways.

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

GPUS = [
    "stand_in",
    "gpu",
]

SOURCES = {
    "arguments": "arguments.c",
    "atomics": "atomics.c",
    "dummies": "dummies.f90",
    "gangs": "gangs.c",
    "printing": "printing.c",
    "reductions": "reductions.c",
    "repeats": "repeats.c",
    "visibility": "visibility.c",
}

LEVELS = [
    "O0",
    "O2",
]

ARGUMENTS = {"repeats": [
    "queued_launches_keep_their_values",
    "arrays_and_lengths_may_change",
    "synchronous_launches_follow_all_queues",
]}

OUTPUTS = {"printing": ["".join([
    "device %d\nhost 4950\nserial %d\nhost again\n" % (round, round)
    for round in range(2)
])]}

[acc_program(
    name = "%s_%s" % (name, level),
    srcs = [
        source,
        "//tests/stand_in:program_headers",
    ],
    copts = ["-" + level],
    linkopts = ["-" + level],
) for name, source in SOURCES.items() for level in LEVELS]

[acc_program_test(
    name = "%s_%s_test" % (name, level),
    args = ARGUMENTS.get(name, []),
    devices = GPUS,
    expect_output = OUTPUTS.get(name, []),
    program = "%s_%s" % (name, level),
    ways = ["linked"],
) for name in SOURCES for level in LEVELS]

[acc_program_test(
    name = case + "_test",
    args = [case],
    devices = devices,
    fast_paths = ["on"],
    program = "repeats_O2",
    ways = ["linked"],
) for case, devices in {
    "capture": ["gpu"],
    "threads_share_a_kernel": GPUS,
}.items()]

acc_program(
    name = "failing",
    srcs = ["failing.c"],
)

[acc_program_test(
    name = "failing_%s_test" % how,
    args = [how],
    devices = GPUS,
    expect_failure = True,
    expect_output = [message],
    program = "failing",
    reject_output = ["went on"],
    ways = ["linked"],
) for how, message in {
    "gangs": r"num_gangs.*-3",
    "trap": r"CUDA_ERROR_(ILLEGAL_INSTRUCTION|LAUNCH_FAILED)",
}.items()]
