# Small OpenACC programs that check themselves, most of them for a fault that
# users of other runtimes have reported. A new file here becomes a test.

load(":programs.bzl", "self_checking_program")

exports_files(["check.h"])

# Only the compiler wrappers, with libacc's module, pass a section's exact shape.
SECTIONS = [
    "update_box.f90",
    "update_column.c",
    "update_component.f90",
    "update_component_directive.f90",
    "update_halo.f90",
    "update_last_row.f90",
]

OPTIONS = {source: {"wrapper": True} for source in SECTIONS} | {
    "default_async.c": {"libacc_headers": True},
    "pool_gives_back.c": {"tags": ["exclusive_gpu"]},
}

[self_checking_program(
    options = OPTIONS.get(source, {}),
    source = source,
) for source in glob([
    "*.c",
    "*.cpp",
    "*.f90",
])]
