load("//tools/build:precompiled.bzl", "cc_library")

cc_library(
    name = "host",
    srcs = ["platform.cc"],
    hdrs = ["platform.h"],
    visibility = [
        "//runtime/device:__pkg__",
        "//runtime/memory:__pkg__",
        "//runtime/process:__pkg__",
        "//tools/installed/accinfo:__pkg__",
    ],
    deps = [
        "//runtime/base",
        "//runtime/device",
        "//runtime/device/cpu",
        "@com_google_absl//absl/strings",
    ],
)
