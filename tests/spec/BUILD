# What the text of OpenACC 3.3 says about queues, devices and tools. The
# numbers in the programs' comments are its sections.

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

[acc_program(
    name = name,
    srcs = [
        name + ".c",
        "//tests/stand_in:program_headers",
    ],
    libacc_headers = True,
) for name in [
    "devices",
    "large_gangs",
    "queues",
    "tools",
]]

acc_program_test(
    name = "devices_test",
    env = {
        "LIBACC_EMULATED_DEVICES": "2",
        "STAND_IN_DEVICES": "2",
    },
    fast_paths = ["on"],
    program = ":devices",
    tags = ["threads"],
    ways = ["linked"],
)

acc_program_test(
    name = "queues_test",
    devices = [
        "stand_in",
        "gpu",
    ],
    fast_paths = ["on"],
    program = ":queues",
    tags = ["threads"],
)

acc_program_test(
    name = "tools_test",
    fast_paths = ["on"],
    program = ":tools",
    ways = ["linked"],
)

acc_program_test(
    name = "large_gangs_test",
    devices = [
        "stand_in",
        "gpu",
    ],
    env = {"STAND_IN_REGISTERS": "120"},
    program = ":large_gangs",
)

acc_program_test(
    name = "kernel_times_test",
    devices = [
        "stand_in",
        "gpu",
    ],
    env = {"LIBACC_PROFILE": "on"},
    expect_output = [r"% +1 +[0-9.]+ [mu]s +2 +8 +128  compute construct at large_gangs.c:"],
    fast_paths = ["on"],
    program = ":large_gangs",
)

acc_program(
    name = "default_integer_8",
    srcs = ["default_integer_8.f90"],
    copts = ["-fdefault-integer-8"],
    libacc_headers = True,
    offload = False,
)

acc_program_test(
    name = "default_integer_8_test",
    devices = [
        "emulated",
        "gpu",
    ],
    fast_paths = ["on"],
    program = ":default_integer_8",
    ways = ["linked"],
)
