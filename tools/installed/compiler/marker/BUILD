load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("@rules_cc//cc:cc_test.bzl", "cc_test")

package(default_visibility = ["//tools/installed/compiler:__subpackages__"])

filegroup(
    name = "sources",
    srcs = [
        "marker.cc",
        "marker.h",
    ],
)

cc_library(
    name = "marker",
    srcs = ["marker.cc"],
    hdrs = ["marker.h"],
)

cc_test(
    name = "marker_test",
    size = "small",
    srcs = ["marker_test.cc"],
    deps = [
        ":marker",
        "@com_google_googletest//:gtest_main",
    ],
)
