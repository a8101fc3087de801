load("@rules_cc//cc:cc_library.bzl", "cc_library")

cc_library(
    name = "present",
    srcs = [
        "address_index.cc",
        "attachments.cc",
        "mapping.cc",
        "present_table.cc",
        "read_gate.cc",
    ],
    hdrs = [
        "address_index.h",
        "attachments.h",
        "mapping.h",
        "present_table.h",
        "read_gate.h",
    ],
    visibility = ["//runtime/data:__pkg__"],
    deps = [
        "//runtime/base",
        "@com_google_absl//absl/container:inlined_vector",
    ],
)
