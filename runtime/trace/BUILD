load("@rules_cc//cc:cc_library.bzl", "cc_library")

package(default_visibility = [
    "//runtime:__subpackages__",
    "//tests:__subpackages__",
    "//tools:__subpackages__",
])

cc_library(
    name = "trace",
    srcs = [
        "observer.cc",
        "symbols.cc",
    ],
    hdrs = [
        "event.h",
        "observer.h",
        "symbols.h",
    ],
    deps = [
        "//runtime/base",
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
    srcs = ["observers.cc"],
    hdrs = ["observers.h"],
    deps = [
        ":trace",
        "//runtime/base:settings",
    ],
)
