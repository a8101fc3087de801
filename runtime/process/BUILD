load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//runtime:__pkg__",
    "//runtime/api:__pkg__",
    "//runtime/facts:__pkg__",
    "//runtime/fortran:__pkg__",
    "//runtime/gcc:__pkg__",
])

cc_library(
    name = "error",
    srcs = ["error.cc"],
    hdrs = ["error.h"],
    deps = [
        "//include:headers",
        "//runtime/base",
        "//runtime/prof",
        "//runtime/trace",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
    ],
)

cc_library(
    name = "process",
    srcs = [
        "device_hold.cc",
        "directives.cc",
        "host_only_objects.cc",
        "lifetime_events.cc",
        "lifetime_events.h",
        "process.cc",
        "thread_state.cc",
        "waits.cc",
    ],
    hdrs = [
        "device_hold.h",
        "device_runtime.h",
        "directives.h",
        "host_only_objects.h",
        "process.h",
        "thread_state.h",
        "waits.h",
    ],
    deps = [
        ":error",
        "//runtime/base",
        "//runtime/base:settings",
        "//runtime/check",
        "//runtime/data",
        "//runtime/device/cuda",
        "//runtime/device/emulated",
        "//runtime/device/host",
        "//runtime/launch",
        "//runtime/prof",
        "//runtime/trace:observers",
        "@com_google_absl//absl/algorithm:container",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
    ],
)

cc_test(
    name = "process_test",
    size = "small",
    srcs = ["process_test.cc"],
    env = {
        "ACC_DEVICE_TYPE": "emulated",
        "LIBACC_EMULATED_DEVICES": "2",
    },
    tags = ["threads"],
    deps = [
        ":process",
        "@com_google_googletest//:gtest_main",
    ],
)
