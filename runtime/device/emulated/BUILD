load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("@rules_cc//cc:cc_test.bzl", "cc_test")

cc_library(
    name = "emulated",
    srcs = [
        "memory.cc",
        "memory.h",
        "platform.cc",
        "scheduler.cc",
        "scheduler.h",
        "stream.cc",
        "stream.h",
    ],
    hdrs = ["platform.h"],
    visibility = [
        "//runtime:__subpackages__",
        "//tests:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//runtime/base",
        "//runtime/base:settings",
        "//runtime/device",
        "//runtime/device/cpu",
        "@com_google_absl//absl/functional:any_invocable",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
    ],
)

cc_test(
    name = "emulated_test",
    size = "small",
    srcs = ["emulated_test.cc"],
    deps = [
        ":emulated",
        "//runtime/device:testing",
        "@com_google_googletest//:gtest_main",
    ],
)
