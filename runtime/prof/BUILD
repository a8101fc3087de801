load("@rules_cc//cc:cc_library.bzl", "cc_library")

package(default_visibility = [
    "//runtime:__subpackages__",
    "//tests:__subpackages__",
    "//tools:__subpackages__",
])

exports_files(["symbols.txt"])

cc_library(
    name = "prof",
    srcs = ["profilers.cc"],
    hdrs = ["profilers.h"],
    deps = ["//runtime/base:settings"],
    alwayslink = True,
)
