load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//runtime/copy:__pkg__",
    "//runtime/data:__pkg__",
    "//runtime/launch:__pkg__",
    "//runtime/process:__pkg__",
])

cc_library(
    name = "pool",
    srcs = [
        "pool.cc",
        "pool_free_list.cc",
    ],
    hdrs = [
        "pool.h",
        "pool_free_list.h",
        "pool_policy.h",
    ],
    deps = [
        "//runtime/base",
        "//runtime/base:settings",
        "//runtime/device",
        "//runtime/queue",
        "@com_google_absl//absl/container:btree",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "staging",
    srcs = ["staging.cc"],
    hdrs = ["staging.h"],
    deps = [
        "//runtime/base",
        "//runtime/device",
        "//runtime/queue",
        "@com_google_absl//absl/container:btree",
        "@com_google_absl//absl/status:statusor",
    ],
)

cc_test(
    name = "staging_test",
    size = "small",
    srcs = ["staging_test.cc"],
    deps = [
        ":staging",
        "//runtime/device/emulated",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_test(
    name = "pool_test",
    size = "small",
    srcs = ["pool_test.cc"],
    tags = ["threads"],
    deps = [
        ":pool",
        "//runtime/device:testing",
        "//runtime/device/cuda",
        "//runtime/device/emulated",
        "//tests/stand_in",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_binary(
    name = "pool_benchmark",
    testonly = True,
    srcs = ["pool_benchmark.cc"],
    deps = [
        ":pool",
        "//runtime/device/host",
        "@com_github_google_benchmark//:benchmark_main",
    ],
)
