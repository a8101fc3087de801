load("@rules_cc//cc:cc_library.bzl", "cc_library")

cc_library(
    name = "device",
    srcs = ["device.cc"],
    hdrs = [
        "device.h",
        "module.h",
        "stream.h",
    ],
    visibility = ["//runtime:__subpackages__"],
    deps = [
        "//runtime/base",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings:str_format",
        "@com_google_absl//absl/types:span",
    ],
)
