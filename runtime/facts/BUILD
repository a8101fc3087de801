load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

cc_library(
    name = "decoder",
    srcs = [
        "decoder.cc",
        "implicit.cc",
        "known_site.cc",
    ],
    hdrs = [
        "decoder.h",
        "implicit.h",
        "item.h",
        "known_site.h",
    ],
    deps = [
        "//include:headers",
        "//runtime/base",
        "//runtime/clause",
        "//runtime/shape",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/types:span",
    ],
)

cc_library(
    name = "facts",
    srcs = [
        "call.cc",
        "call.h",
        "compute.cc",
        "data_directives.cc",
        "device_directives.cc",
        "device_directives.h",
    ],
    visibility = ["//runtime:__pkg__"],
    deps = [
        ":decoder",
        "//include:headers",
        "//runtime/base",
        "//runtime/clause",
        "//runtime/data",
        "//runtime/gcc",
        "//runtime/process",
        "//runtime/process:error",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/strings",
    ],
    alwayslink = True,
)

cc_test(
    name = "facts_test",
    size = "small",
    srcs = [
        "decoder_test.cc",
        "facts_test.cc",
        "site_builder.h",
    ],
    env = {"ACC_DEVICE_TYPE": "emulated"},
    linkstatic = True,
    deps = [
        ":decoder",
        ":facts",
        "//include:headers",
        "//runtime/api",
        "@com_google_googletest//:gtest_main",
    ],
)

exports_files(["symbols.txt"])
