load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("@rules_python//python:py_test.bzl", "py_test")
load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

[acc_program(
    name = source.partition(".")[0],
    srcs = [source],
    offload = False,
    shared = source not in [
        "failing.f90",
        "sample.c",
    ],
) for source in [
    "failing.f90",
    "plugin.c",
    "profiler.c",
    "sample.c",
    "static_tool.cpp",
]]

cc_binary(
    name = "stand_in_nvtx.so",
    srcs = ["stand_in_nvtx.c"],
    copts = ["-Wno-cast-function-type"],
    linkshared = True,
    deps = ["@nvtx"],
)

py_test(
    name = "tools_test",
    size = "small",
    srcs = ["tools_test.py"],
    data = [
        "plugin.c",
        "sample.c",
        ":failing.gomp",
        ":plugin",
        ":profiler",
        ":sample",
        ":sample.gomp",
        ":stand_in_nvtx.so",
        ":static_tool",
        "//runtime:libacc.so.1",
        "//runtime/check:libacc_check.so",
        "//tools/installed/accinfo",
        "//tools/installed/accrun",
    ],
    tags = [
        "nosan",
        "threads",
    ],  # accrun does not preload a sanitizer's runtime.
)

# Every observer at once, which is how the sanitizers get to see them.
acc_program_test(
    name = "observers_test",
    devices = ["emulated"],
    env = {
        "LIBACC_LOG": "on",
        "LIBACC_PROFILE": "on",
        "LIBACC_TRACE": "/dev/null",
    },
    expect_output = [
        ": upload 8000 bytes",
        "profile: ",
        "check: 0 errors",
    ],
    program = "sample",
    tags = ["threads"],
    ways = ["checked"],
)

acc_program(
    name = "own_profiler",
    srcs = [
        "own_profiler.c",
        "//tests/support",
    ],
    libacc_headers = True,
)

acc_program_test(
    name = "own_profiler_test",
    expect_output = [
        "acc_callback_register is ignored: event 101",
        "^runtime shutdown$",
    ],
    fast_paths = ["on"],
    program = "own_profiler",
    tags = ["threads"],
)

[acc_program(
    name = name,
    srcs = [
        name + ".c",
        "//tests/stand_in:program_headers",
    ],
    libacc_headers = True,
) for name in [
    "callbacks",
    "error_events",
]]

acc_program(
    name = "declaring_library",
    srcs = ["declaring_library.c"],
    shared = True,
)

acc_program_test(
    name = "callbacks_test",
    data = [":declaring_library"],
    devices = [
        "emulated",
        "stand_in",
    ],
    env = {"LIBRARY": "$(rootpath :declaring_library)"},
    program = "callbacks",
    tags = ["threads"],
    ways = ["linked"],
)

acc_program_test(
    name = "error_events_test",
    devices = ["stand_in"],
    env = {"STAND_IN_DEVICES": "2"},
    fast_paths = ["on"],
    program = "error_events",
)

acc_program(
    name = "strided_update",
    srcs = ["strided_update.c"],
    libacc_headers = True,
)

acc_program_test(
    name = "strided_update_test",
    devices = ["emulated"],
    expect_output = ["check: 0 errors, 0 pieces of advice"],
    fast_paths = ["on"],
    program = "strided_update",
    ways = ["checked"],
)
