load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

package(default_visibility = ["//tools/installed/compiler:__subpackages__"])

# Source text in, source text out.
cc_library(
    name = "source",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_fuzzer.cc",
            "*_test.cc",
        ],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//runtime/base:status",
        "//tools/installed/compiler/marker",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
    ],
)

cc_test(
    name = "source_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":source",
        "//tools/installed/compiler/marker",
        "@com_google_absl//absl/strings",
        "@com_google_googletest//:gtest_main",
    ],
)
