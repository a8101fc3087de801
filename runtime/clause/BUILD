load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

cc_library(
    name = "clause",
    srcs = [
        "clause.cc",
        "plan.cc",
        "ranges.cc",
        "section.cc",
    ],
    hdrs = [
        "clause.h",
        "compute.h",
        "plan.h",
        "ranges.h",
        "section.h",
    ],
    visibility = [
        "//runtime/api:__pkg__",
        "//runtime/data:__pkg__",
        "//runtime/facts:__pkg__",
        "//runtime/gcc:__pkg__",
        "//runtime/launch:__pkg__",
    ],
    deps = [
        "//runtime/base",
        "//runtime/shape",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/types:span",
    ],
)

cc_test(
    name = "clause_test",
    size = "small",
    srcs = ["clause_test.cc"],
    deps = [
        ":clause",
        "@com_google_googletest//:gtest_main",
    ],
)
