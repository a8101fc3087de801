load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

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
        "//runtime/api:__pkg__",
        "//runtime/copy:__pkg__",
        "//runtime/data:__pkg__",
        "//runtime/device:__pkg__",
        "//runtime/memory:__pkg__",
        "//runtime/process:__pkg__",
        "//runtime/queue:__pkg__",
        "//tools/installed/accinfo:__pkg__",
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
