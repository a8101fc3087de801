load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

acc_program(
    name = "growth",
    srcs = ["growth.c"],
    libacc_headers = True,
)

acc_program(
    name = "limits",
    srcs = [
        "limits.c",
        "//tests/support",
    ],
    libacc_headers = True,
)

# A sanitizer's own memory would drown the measurements. Without the pool, a
# million mappings are a million allocations of the device's.
[acc_program_test(
    name = case + "_test",
    size = "medium",
    args = [case],
    devices = [
        "emulated",
        "gpu",
    ],
    fast_paths = ["on"],
    program = "limits",
    tags = ["nosan"],
    ways = ["linked"],  # The checker's memory would drown the measurements.
) for case in [
    "launches",
    "mappings",
    "pointers_in_a_parent",
    "updates",
]]

[(
    acc_program(
        name = name,
        srcs = srcs,
        offload = False,
        wrapper = not name.endswith("_plain"),
    ),
    acc_program_test(
        name = name + "_test",
        devices = ["emulated"],
        fast_paths = ["on"],
        program = name,
        tags = ["nosan"],
        ways = ["linked"],
    ),
) for name, srcs in {
    "members": [
        "members.c",
        "//tests/support",
    ],
    "members_plain": [
        "members.c",
        "//tests/support",
    ],
    "reallocation": [
        "count_steps.c",
        "reallocation.f90",
    ],
    "reallocation_plain": [
        "count_steps.c",
        "reallocation.f90",
    ],
}.items()]

acc_program_test(
    name = "huge_test",
    size = "medium",
    args = ["huge"],
    devices = ["gpu"],
    program = "limits",
    tags = ["exclusive_gpu"],
)
