# The rules of the data environment, on what GCC really emits. Each program has
# many named cases; give it a name to run that case alone.

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

HEADERS = [
    "cases.h",
    "//tests/support",
]

PROGRAMS = {
    "arrays": ["arrays.c"],
    "classes": ["classes.cpp"],
    "declare": ["declare.c"],
    "derived_types": [
        "cases.f90",
        "derived_types.f90",
    ],
    "descriptors": [
        "cases.f90",
        "descriptors.f90",
    ],
    "module_data": [
        "cases.f90",
        "module_data.f90",
    ],
    "module_scratch": [
        "cases.f90",
        "module_scratch.f90",
    ],
    "pointers": ["pointers.c"],
    "queues": ["queues.c"],
    "structs": ["structs.c"],
}

[acc_program(
    name = name,
    srcs = srcs + HEADERS,
    # GCC warns of every `serial` construct that it ignores its vector length.
    linkopts = ["-foffload-options=-w"],
) for name, srcs in PROGRAMS.items()]

[acc_program_test(
    name = name + "_test",
    program = name,
    ways = [
        "linked",
        "checked",
    ],
) for name in PROGRAMS]

# Without an image, the globals are found in the program's file.
[acc_program(
    name = name + "_host_only",
    srcs = PROGRAMS[name] + HEADERS,
    offload = False,
) for name in [
    "declare",
    "module_data",
]]

[acc_program_test(
    name = name + "_test",
    devices = ["emulated"],
    program = name,
    ways = [
        "linked",
        "preloaded",
    ],
) for name in [
    "declare_host_only",
    "module_data_host_only",
]]

acc_program(
    name = "refusals",
    srcs = [
        "refusals.c",
        "//tests/support",
    ],
    offload = False,
)

acc_program_test(
    name = "refusals_test",
    devices = ["emulated"],
    program = "refusals",
    ways = ["linked"],
)
