load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

exports_files(["testdata/sum.ptx"])

cc_library(
    name = "ptx",
    srcs = [
        "address_stores.cc",
        "address_stores.h",
        "argument_uses.cc",
        "atomics.cc",
        "atomics.h",
        "constants.cc",
        "constants.h",
        "convergence.cc",
        "effects.cc",
        "effects.h",
        "formula.cc",
        "gang_size.cc",
        "heap.cc",
        "kernel_frame.cc",
        "kernel_frame.h",
        "moves.cc",
        "pointers.cc",
        "pointers.h",
        "references.cc",
        "retry_loop.cc",
        "retry_loop.h",
        "rewrite.cc",
        "single_entry.cc",
        "single_entry.h",
        "slice.cc",
        "slice.h",
        "syntax.cc",
        "uniform_start.cc",
        "uniform_start.h",
    ],
    hdrs = [
        "argument_uses.h",
        "convergence.h",
        "formula.h",
        "gang_size.h",
        "heap.h",
        "moves.h",
        "packet.h",
        "places.h",
        "references.h",
        "rewrite.h",
        "syntax.h",
    ],
    visibility = [
        "//runtime/device/cuda:__pkg__",
        "//runtime/gcc:__pkg__",
        "//runtime/launch:__pkg__",
        "//runtime/math:__pkg__",
    ],
    deps = [
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:flat_hash_set",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/types:span",
    ],
)

cc_test(
    name = "references_test",
    size = "small",
    srcs = ["references_test.cc"],
    deps = [
        ":ptx",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_test(
    name = "rewrite_test",
    size = "small",
    srcs = ["rewrite_test.cc"],
    data = ["testdata/sum.ptx"],
    deps = [
        ":ptx",
        "@com_google_absl//absl/strings",
        "@com_google_googletest//:gtest_main",
    ],
)

# tools/fuzz runs it; this keeps it compiling.
cc_library(
    name = "rewrite_fuzzer",
    testonly = True,
    srcs = ["rewrite_fuzzer.cc"],
    deps = [
        ":ptx",
        "@com_google_absl//absl/strings",
    ],
)
