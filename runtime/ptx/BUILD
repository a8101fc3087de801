load("@rules_cc//cc:cc_library.bzl", "cc_library")

cc_library(
    name = "ptx",
    srcs = [
        "atomics.cc",
        "atomics.h",
        "effects.cc",
        "effects.h",
        "envelope.cc",
        "envelope.h",
        "formula.cc",
        "pointers.cc",
        "pointers.h",
        "retry_loop.cc",
        "retry_loop.h",
        "rewrite.cc",
        "slice.cc",
        "slice.h",
        "syntax.cc",
        "syntax.h",
    ],
    hdrs = [
        "formula.h",
        "packet.h",
        "places.h",
        "rewrite.h",
    ],
    visibility = ["//runtime/device/cuda:__pkg__"],
    deps = [
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/types:span",
    ],
)
