load("@rules_cc//cc:cc_library.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "headers",
    hdrs = glob(
        ["*.h"],
        exclude = ["openacc_lib.h"],
    ),
    includes = ["."],
)
