load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

cc_library(
    name = "device",
    srcs = ["device.cc"],
    hdrs = [
        "device.h",
        "module.h",
        "stream.h",
    ],
    visibility = [
        "//runtime/copy:__pkg__",
        "//runtime/data:__pkg__",
        "//runtime/device:__subpackages__",
        "//runtime/gcc:__pkg__",
        "//runtime/launch:__pkg__",
        "//runtime/memory:__pkg__",
        "//runtime/process:__pkg__",
        "//runtime/queue:__pkg__",
    ],
    deps = [
        "//runtime/base",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings:str_format",
        "@com_google_absl//absl/types:span",
    ],
)

cc_library(
    name = "testing",
    testonly = True,
    hdrs = ["testing.h"],
    visibility = ["//runtime:__subpackages__"],
    deps = [
        "@com_google_absl//absl/status:statusor",
        "@com_google_googletest//:gtest",
    ],
)

cc_test(
    name = "contract_test",
    size = "small",
    srcs = ["contract_test.cc"],
    data = ["//tests/stand_in:libcuda.so.1"],
    env = {"LD_LIBRARY_PATH": "tests/stand_in"},
    tags = [
        "gpu",
        "threads",
    ],
    deps = [
        ":device",
        ":testing",
        "//runtime/device/cuda",
        "//runtime/device/emulated",
        "//runtime/device/host",
        "@com_google_googletest//:gtest_main",
    ],
)
