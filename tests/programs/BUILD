# Small OpenACC programs that check themselves, most of them for a fault that
# users of other runtimes have reported. A new file here becomes a test.

load(":programs.bzl", "self_checking_program")

# Only the compiler wrappers, with libacc's module, pass a section's exact shape.
SECTIONS = [
    "update_box.f90",
    "update_column.c",
    "update_component.f90",
    "update_component_directive.f90",
    "update_halo.f90",
    "update_last_row.f90",
]

# An error names the line of the request, and that of the mapping in its way.
ERRORS = {
    "err_present_missing.c": [7],
    "err_present_too_large.c": [
        6,
        10,
    ],
    "err_stale_mapping.c": [
        9,
        8,
    ],
    "err_update_overrun.c": [
        9,
        7,
    ],
}

OPTIONS = {
    source: {"expect_output": ["at %s:%d " % (source, line) for line in lines]}
    for source, lines in ERRORS.items()
} | {source: {"wrapper": True} for source in SECTIONS} | {
    "default_async.c": {"libacc_headers": True},
    "err_out_of_memory.c": {
        "expect_output": ["at err_out_of_memory.c:11 "],
    },
    "pool_gives_back.c": {"tags": ["exclusive_gpu"]},
    "thread_first_call.cpp": {"tags": ["threads"]},
}

[self_checking_program(
    options = OPTIONS.get(source, {}),
    source = source,
) for source in glob([
    "*.c",
    "*.cpp",
    "*.f90",
])]
