load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

cc_library(
    name = "copy",
    srcs = [
        "address_watch.cc",
        "batches.cc",
        "batches.h",
        "copier.cc",
        "read_ahead.cc",
        "staged_ranges.cc",
        "staged_ranges.h",
        "stream_copy.cc",
        "thread_team.cc",
        "transfer.cc",
    ],
    hdrs = [
        "address_watch.h",
        "copier.h",
        "kernel_gate.h",
        "read_ahead.h",
        "route.h",
        "row_offer.h",
        "stream_copy.h",
        "thread_team.h",
        "transfer.h",
        "tuning.h",
    ],
    linkopts = ["-pthread"],
    visibility = [
        "//runtime/api:__pkg__",
        "//runtime/check:__pkg__",
        "//runtime/data:__pkg__",
        "//runtime/launch:__pkg__",
        "//runtime/process:__pkg__",
    ],
    deps = [
        "//runtime/base",
        "//runtime/base:settings",
        "//runtime/device",
        "//runtime/memory:pool",
        "//runtime/memory:staging",
        "//runtime/queue",
        "//runtime/shape",
        "@com_google_absl//absl/container:btree",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/status",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/types:span",
    ],
)

cc_test(
    name = "copy_test",
    size = "small",
    srcs = [
        "copier_fixture.h",
        "small_copies_test.cc",
        "spy_device.h",
        "thread_team_test.cc",
        "transfer_test.cc",
    ],
    tags = ["threads"],
    deps = [
        ":copy",
        "//runtime/device/emulated",
        "@com_google_googletest//:gtest_main",
    ],
)

# A library of its own, so that it is compiled with optimisation.
cc_library(
    name = "random_copies",
    testonly = True,
    srcs = ["random_copies.cc"],
    hdrs = ["random_copies.h"],
    deps = [
        ":copy",
        "//runtime/base",
        "//runtime/device",
        "@com_google_absl//absl/cleanup",
        "@com_google_absl//absl/status",
        "@com_google_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "property",
    testonly = True,
    srcs = ["property_test.cc"],
    deps = [
        ":random_copies",
        "//runtime/device/cuda",
        "//runtime/device/emulated",
        "@com_google_googletest//:gtest_main",
    ],
    alwayslink = True,
)

cc_test(
    name = "property_test",
    tags = [
        "gpu",
        "threads",
    ],
    deps = [":property"],
)

# The stand-in interprets the kernels' PTX, so it gets fewer shapes.
cc_test(
    name = "property_stand_in_test",
    env = {
        "ACC_DEVICE_TYPE": "nvidia",
        "RANDOM_SHAPES": "1000",
    },
    deps = [
        ":property",
        "//tests/stand_in",
    ],
)
