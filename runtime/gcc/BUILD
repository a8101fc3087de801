load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

cc_library(
    name = "gcc",
    srcs = [
        "class_container.cc",
        "class_container.h",
        "compute.cc",
        "data_directives.cc",
        "declared_lifetimes.cc",
        "decoder.cc",
        "decoder.h",
        "decoder_implied.cc",
        "descriptor.cc",
        "descriptor.h",
        "descriptor_copies.cc",
        "descriptor_copies.h",
        "device_directives.cc",
        "map_entries.cc",
        "open_regions.cc",
        "open_regions.h",
        "queue_arguments.h",
        "registration.cc",
        "section_bases.cc",
        "section_bases.h",
        "untyped_pointers.cc",
        "untyped_pointers.h",
        "update.cc",
    ],
    hdrs = [
        "declared_lifetimes.h",
        "map_entries.h",
        "registration.h",
    ],
    visibility = [
        "//runtime:__pkg__",
        "//runtime/api:__pkg__",
        "//runtime/facts:__pkg__",
        "//runtime/fortran:__pkg__",
    ],
    deps = [
        ":gfortran_descriptor",
        ":image",
        "//include:headers",
        "//runtime/base",
        "//runtime/clause",
        "//runtime/data",
        "//runtime/launch",
        "//runtime/process",
        "//runtime/process:error",
        "//runtime/ptx",
        "//runtime/shape",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
    ],
    alwayslink = True,
)

cc_library(
    name = "gfortran_descriptor",
    hdrs = ["gfortran_descriptor.h"],
    visibility = ["//runtime/fortran:__pkg__"],
)

cc_library(
    name = "image",
    srcs = [
        "constructors.cc",
        "image.cc",
    ],
    hdrs = [
        "constructors.h",
        "image.h",
    ],
    deps = [
        "//runtime/device",
        "//runtime/launch",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings:str_format",
        "@com_google_absl//absl/types:span",
    ],
)

cc_test(
    name = "image_test",
    size = "small",
    srcs = ["image_test.cc"],
    deps = [
        ":image",
        "@com_google_googletest//:gtest_main",
    ],
)

exports_files(["symbols.txt"])
