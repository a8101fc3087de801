load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("@rules_cc//cc:cc_test.bzl", "cc_test")
load("//tools/installed/compiler/plugin:options.bzl", "PLUGIN_OPTIONS")

package(default_visibility = ["//tools/installed/compiler:__subpackages__"])

_INTERFACE = [
    "effects.h",
    "kept_allocations.h",
    "loops.h",
    "region.h",
]

_DECISIONS = [
    "dependence.cc",
    "dependence.h",
    "polynomial.cc",
    "polynomial.h",
    "schedule.cc",
    "schedule.h",
]

_SOURCES = glob(
    [
        "*.cc",
        "*.h",
    ],
    exclude = ["*_test.cc"],
)

filegroup(
    name = "sources",
    srcs = _SOURCES,
)

# These know nothing of GCC.
cc_library(
    name = "decisions",
    srcs = [name for name in _DECISIONS if name.endswith(".cc")],
    hdrs = [name for name in _DECISIONS if name.endswith(".h")],
)

cc_library(
    name = "loops",
    srcs = [name for name in _SOURCES if name not in _DECISIONS + _INTERFACE],
    hdrs = _INTERFACE,
    copts = PLUGIN_OPTIONS,
    tags = ["manual"],  # Built as a tool, by //tools/installed/compiler:plugin.
    deps = [
        ":decisions",
        "//tools/installed/compiler/plugin:trees",
    ],
)

cc_test(
    name = "decisions_test",
    size = "small",
    srcs = ["decisions_test.cc"],
    deps = [
        ":decisions",
        "@com_google_googletest//:gtest_main",
    ],
)
