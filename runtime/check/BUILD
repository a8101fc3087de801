load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

cc_library(
    name = "check",
    srcs = [
        "both_copies.cc",
        "both_copies.h",
        "checker.cc",
        "free_check.cc",
        "free_check.h",
        "leak_check.cc",
        "leak_check.h",
        "pointer_check.cc",
        "pointer_check.h",
        "release_hook.h",
        "result_check.cc",
        "result_check.h",
        "waste_check.cc",
        "waste_check.h",
    ],
    hdrs = ["checker.h"],
    visibility = ["//runtime/process:__pkg__"],
    deps = [
        ":parts",
        "//runtime/base",
        "//runtime/base:byte_size",
        "//runtime/base:settings",
        "//runtime/copy",
        "//runtime/data",
        "//runtime/trace",
        "@com_google_absl//absl/container:btree",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/hash",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
    ],
)

# What needs no device.
cc_library(
    name = "parts",
    srcs = [
        "bytes.cc",
        "findings.cc",
        "queue_check.cc",
    ],
    hdrs = [
        "bytes.h",
        "findings.h",
        "queue_check.h",
        "range_map.h",
    ],
    deps = [
        "//runtime/base",
        "//runtime/trace",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/strings",
    ],
)

cc_binary(
    name = "libacc_check.so",
    srcs = [
        "preload.cc",
        "release_hook.h",
    ],
    # `free` is called before a sanitizer's runtime has started.
    copts = ["-fno-sanitize=all"],
    linkshared = True,
    visibility = ["//visibility:public"],
)

cc_test(
    name = "parts_test",
    size = "small",
    srcs = ["parts_test.cc"],
    deps = [
        ":parts",
        "//runtime/base",
        "@com_google_googletest//:gtest_main",
    ],
)
