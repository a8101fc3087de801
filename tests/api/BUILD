# The C routines that go beyond libgomp's, and the choice of a device.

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
    "extensions",
    "routines",
]]

acc_program_test(
    name = "routines_test",
    devices = [
        "emulated",
        "host",
        "stand_in",
        "gpu",
    ],
    program = ":routines",
    tags = ["threads"],
)

acc_program_test(
    name = "observed_routines_test",
    devices = ["emulated"],
    env = {
        "LIBACC_LOG": "on",
        "LIBACC_PROFILE": "on",
    },
    expect_output = [
        "acc_wait_any at .*: wait for any of the queues on emulated 0$",
        " wait +acc_wait_any at ",
    ],
    fast_paths = ["on"],
    program = ":routines",
    tags = ["threads"],
    ways = ["linked"],
)

acc_program_test(
    name = "extensions_test",
    program = ":extensions",
)

acc_program_test(
    name = "devices_test",
    devices = [
        "emulated",
        "stand_in",
    ],
    env = {
        "LIBACC_EMULATED_DEVICES": "2",
        "STAND_IN_DEVICES": "2",
    },
    program = ":devices",
    tags = ["threads"],
    ways = ["linked"],
)

# These have no kernels.
[acc_program(
    name = name,
    srcs = [
        name + ".c",
        "//tests/stand_in:program_headers",
    ],
    offload = False,
) for name in [
    "cuda",
    "other_releases",
]]

acc_program_test(
    name = "cuda_test",
    devices = [
        "stand_in",
        "gpu",
    ],
    program = ":cuda",
)

acc_program_test(
    name = "other_releases_test",
    devices = ["emulated"],
    env = {"LIBACC_EMULATED_DEVICES": "2"},
    fast_paths = ["on"],
    program = ":other_releases",
    ways = ["linked"],
)

# By program: its flags, whether it has GPU code, and the device that it gets.
DEFAULTS = {
    "gpu_kernels": (
        ["-DWITH_KERNEL"],
        True,
        "nvidia",
    ),
    "host_kernels": (
        ["-DWITH_KERNEL"],
        False,
        "host",
    ),
    "no_kernels": ([], True, "nvidia"),
}

[acc_program(
    name = name,
    srcs = [
        "default_device.c",
        "//tests/support",
    ],
    copts = copts + ["-DDEFAULT_TYPE=acc_device_" + type],
    offload = offload,
) for name, (copts, offload, type) in DEFAULTS.items()]

[acc_program_test(
    name = name + "_test",
    devices = ["stand_in"],
    fast_paths = ["on"],
    program = name,
) for name in DEFAULTS]
