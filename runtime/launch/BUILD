load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

cc_library(
    name = "launch",
    srcs = [
        "argument_builder.cc",
        "launch.cc",
        "loaded_objects.cc",
        "private_memory.cc",
        "program.cc",
        "temporaries.cc",
        "unnamed_members.cc",
    ],
    hdrs = [
        "argument_builder.h",
        "launch.h",
        "loaded_objects.h",
        "private_memory.h",
        "program.h",
        "temporaries.h",
        "unnamed_members.h",
    ],
    visibility = [
        "//runtime/facts:__pkg__",
        "//runtime/gcc:__pkg__",
        "//runtime/process:__pkg__",
    ],
    deps = [
        "//runtime/base",
        "//runtime/clause",
        "//runtime/data",
        "//runtime/device",
        "//runtime/ptx",
        "//runtime/trace",
        "@com_google_absl//absl/cleanup",
        "@com_google_absl//absl/container:fixed_array",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
    ],
)

cc_test(
    name = "launch_test",
    size = "small",
    srcs = ["launch_test.cc"],
    deps = [
        ":launch",
        "//runtime/data:environment_fixture",
        "@com_google_googletest//:gtest_main",
    ],
)
