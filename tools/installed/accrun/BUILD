load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

cc_binary(
    name = "accrun",
    srcs = ["accrun.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":command_line",
        "//runtime/base",
        "//runtime/base:rank",
        "//runtime/base:settings",
        "//runtime/base:version",
        "//runtime/device/cuda",
        "@com_google_absl//absl/strings",
    ],
)

cc_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    deps = [
        "//runtime/base",
        "//runtime/base:settings",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
    ],
)

cc_test(
    name = "command_line_test",
    size = "small",
    srcs = ["command_line_test.cc"],
    deps = [
        ":command_line",
        "//runtime/base:settings",
        "@com_google_googletest//:gtest_main",
    ],
)
