load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

# A CUDA driver that needs no GPU; control.h says how to steer it.
#   api/    the driver's functions
#   model/  memory, copies, and the order of work in streams
#   ptx/    the interpreter that runs kernels

cc_library(
    name = "control",
    hdrs = ["control.h"],
    visibility = ["//visibility:public"],
)

cc_library(
    name = "model",
    srcs = glob(["model/*.cc"]),
    hdrs = glob(["model/*.h"]),
    deps = [
        ":control",
        "@com_google_absl//absl/strings",
        "@cuda//:cuda_h",
    ],
)

cc_library(
    name = "ptx",
    srcs = glob(["ptx/*.cc"]),
    hdrs = glob(["ptx/*.h"]),
    # A PTX "mul" and "add" round twice, on any host.
    copts = ["-ffp-contract=off"],
    deps = [
        ":model",
        "@com_google_absl//absl/status",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
        "@cuda//:cuda_h",
    ],
)

cc_binary(
    name = "libcuda.so.1",
    srcs = glob([
        "api/*.cc",
        "api/*.h",
    ]),
    # These take longer to optimise than all tests spend in them.
    copts = ["-O0"],
    linkopts = [
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,-soname,libcuda.so.1",
        "-Wl,-Bsymbolic",
        "-Wl,-z,nodelete",
    ],
    linkshared = True,
    visibility = ["//visibility:public"],
    deps = [
        "exports.lds",
        ":control",
        ":model",
        ":ptx",
        "@com_google_absl//absl/strings",
        "@cuda//:cuda_h",
    ],
)

# For a test that calls the driver or its controls. The library is then loaded
# at start-up, and a later dlopen of "libcuda.so.1" finds it.
cc_library(
    name = "stand_in",
    srcs = [":libcuda.so.1"],
    visibility = ["//visibility:public"],
    deps = [
        ":control",
        "@cuda//:cuda_h",
    ],
)

cc_test(
    name = "stand_in_test",
    size = "small",
    srcs = [
        "driver_test.cc",
        "fixture.h",
        "kernel_test.cc",
    ],
    tags = ["threads"],
    deps = [
        ":stand_in",
        "@com_google_googletest//:gtest_main",
    ],
)

# Among the sources of an acc_program that steers the driver.
filegroup(
    name = "program_headers",
    srcs = [
        "control.h",
        "program.h",
        "//tests/support",
    ],
    visibility = ["//tests:__subpackages__"],
)
