load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

package(default_visibility = ["//runtime:__pkg__"])

exports_files(["symbols.txt"])

cc_library(
    name = "argument",
    srcs = ["argument.cc"],
    hdrs = ["argument.h"],
    visibility = ["//visibility:private"],
    deps = [
        "//include:headers",
        "//runtime/base",
        "//runtime/gcc:gfortran_descriptor",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/status",
        "@com_google_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "fortran",
    srcs = [
        "data_routines.cc",
        "decode.h",
        "device_routines.cc",
        "memory_routines.cc",
        "pointer_routines.cc",
        "section_routines.cc",
    ],
    deps = [
        ":argument",
        "//include:headers",
        "//runtime/api",
        "//runtime/base",
        "//runtime/gcc",
        "//runtime/gcc:gfortran_descriptor",
        "//runtime/process",
        "//runtime/process:error",
        "//runtime/trace",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
    ],
    alwayslink = True,
)

cc_test(
    name = "argument_test",
    size = "small",
    srcs = ["argument_test.cc"],
    deps = [
        ":argument",
        "@com_google_googletest//:gtest_main",
    ],
)
