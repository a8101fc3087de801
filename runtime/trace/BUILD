load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//runtime/api:__pkg__",
    "//runtime/check:__pkg__",
    "//runtime/data:__pkg__",
    "//runtime/fortran:__pkg__",
    "//runtime/gcc:__pkg__",
    "//runtime/launch:__pkg__",
    "//runtime/process:__pkg__",
    "//runtime/prof:__pkg__",
])

cc_library(
    name = "trace",
    srcs = [
        "observer.cc",
        "output.cc",
        "symbols.cc",
        "tail_calls.cc",
        "tail_calls.h",
    ],
    hdrs = [
        "event.h",
        "observer.h",
        "open_spans.h",
        "output.h",
        "symbols.h",
    ],
    deps = [
        "//runtime/base",
        "//runtime/base:rank",
        "@com_google_absl//absl/algorithm:container",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
        "@libbacktrace//:backtrace",
    ],
)

cc_library(
    name = "observers",
    srcs = [
        "format.h",
        "json.cc",
        "kernel_table.cc",
        "log.cc",
        "nvtx.cc",
        "observers.cc",
        "profile.cc",
        "timeline.cc",
    ],
    hdrs = [
        "json.h",
        "kernel_table.h",
        "log.h",
        "nvtx.h",
        "observers.h",
        "profile.h",
        "timeline.h",
    ],
    deps = [
        ":trace",
        "//runtime/base",
        "//runtime/base:byte_size",
        "//runtime/base:rank",
        "//runtime/base:settings",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
        "@nvtx",
    ],
)

cc_test(
    name = "trace_test",
    size = "small",
    srcs = ["trace_test.cc"],
    tags = ["threads"],
    deps = [
        ":observers",
        ":trace",
        "@com_google_googletest//:gtest_main",
    ],
)
