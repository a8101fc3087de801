load("@rules_cc//cc:cc_library.bzl", "cc_library")

package(default_visibility = ["//tools/compiler:__subpackages__"])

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
        "//tools/compiler/marker",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
    ],
)
