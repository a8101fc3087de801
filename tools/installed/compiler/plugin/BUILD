load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("//tools/build:precompiled.bzl", "precompiled_header")
load(":options.bzl", "PLUGIN_OPTIONS", "PRECOMPILED_OPTIONS")

package(default_visibility = ["//tools/installed/compiler:__subpackages__"])

precompiled_header(
    name = "gcc_headers",
    srcs = ["gcc.h"],
    headers = ["tools/installed/compiler/plugin/gcc.h"],
    tags = ["manual"],
    variants = [" ".join(PRECOMPILED_OPTIONS)],
    deps = ["@gcc_plugin//:headers"],
)

_TREES = [
    "clause_lists.cc",
    "clause_lists.h",
    "gcc.h",
    "gfortran.cc",
    "gfortran.h",
    "tree_building.cc",
    "trees.cc",
    "trees.h",
]

cc_library(
    name = "trees",
    srcs = [
        "clause_lists.cc",
        "gfortran.cc",
        "tree_building.cc",
        "trees.cc",
    ],
    hdrs = [
        "clause_lists.h",
        "gcc.h",
        "gfortran.h",
        "trees.h",
    ],
    copts = PLUGIN_OPTIONS,
    tags = ["manual"],  # Built as a tool, by //tools/installed/compiler:plugin.
    deps = [":gcc_headers"],
)

cc_binary(
    name = "libacc_plugin.so",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = _TREES,
    ),
    copts = PLUGIN_OPTIONS,
    # Each compilation loads it, so it brings no library and few symbols to look up.
    linkopts = [
        "-l:libstdc++.a",
        "-static-libgcc",
        "-Wl,--exclude-libs,ALL,-Bsymbolic",
    ],
    linkshared = True,
    tags = ["manual"],  # Built as a tool, by //tools/installed/compiler:plugin.
    visibility = ["//visibility:public"],
    deps = [
        ":trees",
        "//include:headers",
        "//tools/installed/compiler/marker",
        "//tools/installed/compiler/plugin/loops",
    ],
)

# What the wrappers build the plugin from, for another GCC.
filegroup(
    name = "sources",
    srcs = glob([
        "*.cc",
        "*.h",
    ]) + [
        "//tools/installed/compiler/marker:sources",
        "//tools/installed/compiler/plugin/loops:sources",
    ],
    visibility = ["//visibility:public"],
)
