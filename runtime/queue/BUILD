load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//runtime/copy:__pkg__",
    "//runtime/data:__pkg__",
    "//runtime/launch:__pkg__",
    "//runtime/memory:__pkg__",
    "//runtime/process:__pkg__",
])

cc_library(
    name = "queue",
    srcs = [
        "download_index.cc",
        "download_index.h",
        "pending_work.cc",
        "pending_work.h",
        "queues.cc",
        "waits.cc",
    ],
    hdrs = [
        "queues.h",
        "work.h",
    ],
    deps = [
        "//runtime/base",
        "//runtime/device",
        "@com_google_absl//absl/container:btree",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/functional:any_invocable",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
    ],
)

cc_test(
    name = "queues_test",
    size = "small",
    srcs = [
        "download_index_test.cc",
        "queues_test.cc",
    ],
    tags = ["threads"],
    deps = [
        ":queue",
        "//runtime/device:testing",
        "//runtime/device/cuda",
        "//runtime/device/emulated",
        "//tests/stand_in",
        "@com_google_googletest//:gtest_main",
    ],
)
