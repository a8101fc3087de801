load("@rules_cc//cc:cc_binary.bzl", "cc_binary")

cc_binary(
    name = "accinfo",
    srcs = [
        "accinfo.cc",
        "compilers.cc",
        "compilers.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//runtime/base",
        "//runtime/base:byte_size",
        "//runtime/base:settings",
        "//runtime/base:version",
        "//runtime/device/cuda",
        "//runtime/device/emulated",
        "//runtime/device/host",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
    ],
)
