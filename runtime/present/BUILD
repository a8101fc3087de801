load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

cc_library(
    name = "present",
    srcs = [
        "address_index.cc",
        "attachments.cc",
        "present_table.cc",
        "read_gate.cc",
        "slots.cc",
    ],
    hdrs = [
        "address_index.h",
        "attachments.h",
        "mapping.h",
        "present_table.h",
        "read_gate.h",
        "shared_block.h",
        "slots.h",
    ],
    visibility = ["//runtime/data:__pkg__"],
    deps = [
        "//runtime/base",
        "@com_google_absl//absl/container:inlined_vector",
    ],
)

cc_test(
    name = "present_test",
    size = "small",
    srcs = ["present_test.cc"],
    tags = ["threads"],
    deps = [
        ":present",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_binary(
    name = "address_index_benchmark",
    srcs = ["address_index_benchmark.cc"],
    deps = [
        ":present",
        "@com_github_google_benchmark//:benchmark_main",
        "@com_google_absl//absl/container:btree",
    ],
)
