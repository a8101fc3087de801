load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

cc_library(
    name = "api",
    srcs = [
        "clauses.cc",
        "device_copy.cc",
        "device_copy.h",
        "device_memory.cc",
        "devices.cc",
        "errors.cc",
        "numbered_device.h",
        "present_data.cc",
        "queues.cc",
        "sections.cc",
        "strict.h",
    ],
    visibility = [
        "//runtime:__pkg__",
        "//runtime/facts:__pkg__",
        "//runtime/fortran:__pkg__",
    ],
    deps = [
        "//include:headers",
        "//runtime/base",
        "//runtime/clause",
        "//runtime/data",
        "//runtime/device/emulated",
        "//runtime/gcc",
        "//runtime/process",
        "//runtime/process:error",
        "//runtime/shape",
        "@com_google_absl//absl/container:fixed_array",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
        "@com_google_absl//absl/types:span",
    ],
    alwayslink = True,
)

exports_files(["symbols.txt"])

cc_test(
    name = "api_test",
    size = "small",
    srcs = ["api_test.cc"],
    env = {"ACC_DEVICE_TYPE": "emulated"},
    deps = [
        ":api",
        "//include:headers",
        "@com_google_googletest//:gtest_main",
    ],
)
