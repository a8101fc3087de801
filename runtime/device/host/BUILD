load("@rules_cc//cc:cc_library.bzl", "cc_library")

cc_library(
    name = "host",
    srcs = ["platform.cc"],
    hdrs = ["platform.h"],
    visibility = [
        "//runtime:__subpackages__",
        "//tests:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//runtime/base",
        "//runtime/device",
        "//runtime/device/cpu",
        "@com_google_absl//absl/strings",
    ],
)
