load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

# Command lines, files and processes.
cc_library(
    name = "driver",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "main.cc",
            "*_test.cc",
        ],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//runtime/base:status",
        "//tools/installed/compiler/source",
        "@com_google_absl//absl/cleanup",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
    ],
)

cc_library(
    name = "main",
    srcs = ["main.cc"],
    deps = [
        ":driver",
        "//runtime/base:status",
        "//runtime/base:version",
        "@com_google_absl//absl/strings",
    ],
)

[
    cc_binary(
        name = "acc-" + compiler,
        # They run where only glibc is installed. Bazel links with gcc, which
        # ignores -static-libstdc++. Each compilation starts one three times, so
        # they have nothing to relocate.
        linkopts = [
            "-no-pie",
            "-static-libgcc",
            "-l:libstdc++.a",
        ],
        visibility = ["//visibility:public"],
        deps = [":main"],
    )
    for compiler in [
        "gcc",
        "g++",
        "gfortran",
    ]
]

cc_test(
    name = "driver_test",
    size = "small",
    srcs = ["driver_test.cc"],
    tags = ["nosan"],
    deps = [
        ":driver",
        "@com_google_absl//absl/strings",
        "@com_google_googletest//:gtest_main",
    ],
)
