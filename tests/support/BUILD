# What the test programs share. The headers go among an acc_program's sources.

load("@rules_cc//cc:cc_library.bzl", "cc_library")

package(default_visibility = ["//tests:__subpackages__"])

exports_files(["check.fi"])

cc_library(
    name = "check",
    hdrs = ["check.h"],
)

filegroup(
    name = "support",
    srcs = glob([
        "*.h",
        "*.fi",
    ]),
)
