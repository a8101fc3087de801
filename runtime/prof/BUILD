load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//runtime:__pkg__",
    "//runtime/facts:__pkg__",
    "//runtime/gcc:__pkg__",
    "//runtime/process:__pkg__",
])

exports_files(["symbols.txt"])

cc_library(
    name = "prof",
    srcs = [
        "arguments.cc",
        "arguments.h",
        "dispatcher.cc",
        "dispatcher.h",
        "entry_points.cc",
        "notices.cc",
        "profilers.cc",
    ],
    hdrs = [
        "notices.h",
        "profilers.h",
    ],
    deps = [
        ":callbacks",
        "//include:headers",
        "//runtime/base",
        "//runtime/base:settings",
        "//runtime/trace",
        "@com_google_absl//absl/algorithm:container",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
    ],
    alwayslink = True,
)

cc_library(
    name = "callbacks",
    srcs = ["callbacks.cc"],
    hdrs = ["callbacks.h"],
    visibility = ["//visibility:private"],
    deps = ["//include:headers"],
)

cc_test(
    name = "callbacks_test",
    size = "small",
    srcs = ["callbacks_test.cc"],
    deps = [
        ":callbacks",
        "@com_google_googletest//:gtest_main",
    ],
)
