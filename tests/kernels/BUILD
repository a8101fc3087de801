# Programs for all that the rewriting of kernels could break. GCC's PTX differs
# widely between -O0 and -O2, so each is built both ways.

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

GPUS = [
    "stand_in",
    "gpu",
]

PROGRAMS = {
    "arguments": ("arguments.c", {}),
    "atomics": ("atomics.c", {}),
    "dummies": ("dummies.f90", {}),
    "gangs": ("gangs.c", {}),
    "printing": (
        "printing.c",
        {"expect_output": ["".join([
            "device %d\nhost 4950\nserial %d\nhost again\n" % (round, round)
            for round in range(2)
        ])]},
    ),
    "reductions": ("reductions.c", {}),
}

[
    (
        acc_program(
            name = name + level,
            srcs = [
                source,
                "require.h",
            ],
            copts = ["-" + level[1:]],
            linkopts = ["-" + level[1:]],
        ),
        acc_program_test(
            name = name + level + "_test",
            devices = GPUS,
            program = name + level,
            ways = ["linked"],
            **options
        ),
    )
    for name, (source, options) in PROGRAMS.items()
    for level in [
        "_O0",
        "_O2",
    ]
]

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
    "workers": r"num_workers\(33\) times vector_length\(32\)",
}.items()]
