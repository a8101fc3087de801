load("@rules_cc//cc:cc_library.bzl", "cc_library")

cc_library(
    name = "gcc",
    srcs = [
        "compute.cc",
        "data_directives.cc",
        "decoder.cc",
        "decoder.h",
        "descriptor.cc",
        "descriptor.h",
        "device_directives.cc",
        "image.cc",
        "image.h",
        "map_entries.cc",
        "map_entries.h",
        "queue_arguments.h",
        "registration.cc",
        "unannounced.cc",
        "unannounced.h",
        "update.cc",
    ],
    visibility = [
        "//runtime:__pkg__",
    ],
    deps = [
        "//include:headers",
        "//runtime/base",
        "//runtime/clause",
        "//runtime/data",
        "//runtime/launch",
        "//runtime/process",
        "//runtime/process:error",
        "//runtime/shape",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
    ],
    alwayslink = True,
)

exports_files(["symbols.txt"])
