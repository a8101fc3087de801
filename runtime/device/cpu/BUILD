# What the back ends that run on the CPU share.
load("//tools/build:precompiled.bzl", "cc_library")

cc_library(
    name = "cpu",
    srcs = [
        "host_trap.cc",
        "kernel.cc",
        "strided_copy.cc",
    ],
    hdrs = [
        "device.h",
        "host_trap.h",
        "kernel.h",
        "strided_copy.h",
    ],
    visibility = ["//runtime/device:__subpackages__"],
    deps = [
        "//runtime/base",
        "//runtime/device",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
        "@com_google_absl//absl/types:span",
    ],
)
