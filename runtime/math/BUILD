load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

cc_library(
    name = "math",
    srcs = [
        "algebraic.h",
        "constants.h",
        "exact.h",
        "expand.cc",
        "expand.h",
        "exponential.h",
        "functions.cc",
        "functions.h",
        "logarithm.h",
        "real.h",
        "substitute.cc",
        "trigonometric.h",
        "value.h",
        "writer.cc",
        "writer.h",
    ],
    hdrs = ["substitute.h"],
    visibility = ["//runtime/device/cuda:__pkg__"],
    deps = [
        "//runtime/ptx",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/types:span",
    ],
)

# tests/math checks the functions' results.
cc_test(
    name = "substitute_test",
    size = "small",
    srcs = ["substitute_test.cc"],
    deps = [
        ":math",
        "@com_google_absl//absl/strings",
        "@com_google_googletest//:gtest_main",
    ],
)
