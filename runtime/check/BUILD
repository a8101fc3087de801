load("@rules_cc//cc:cc_library.bzl", "cc_library")

package(default_visibility = [
    "//runtime:__subpackages__",
    "//tests:__subpackages__",
    "//tools:__subpackages__",
])

cc_library(
    name = "check",
    srcs = ["checker.cc"],
    hdrs = ["checker.h"],
    deps = ["//runtime/base:settings"],
)
