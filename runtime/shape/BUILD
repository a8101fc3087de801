load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//runtime/api:__pkg__",
    "//runtime/clause:__pkg__",
    "//runtime/copy:__pkg__",
    "//runtime/data:__pkg__",
    "//runtime/facts:__pkg__",
    "//runtime/gcc:__pkg__",
])

cc_library(
    name = "shape",
    srcs = [
        "host_copy.cc",
        "layout.cc",
        "plan.cc",
        "runs.cc",
        "shape.cc",
        "slices.cc",
    ],
    hdrs = [
        "host_copy.h",
        "layout.h",
        "plan.h",
        "runs.h",
        "shape.h",
        "slices.h",
    ],
    deps = [
        "//runtime/base",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/status",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings:str_format",
        "@com_google_absl//absl/types:span",
    ],
)

cc_test(
    name = "shape_test",
    size = "small",
    srcs = [
        "layout_test.cc",
        "plan_test.cc",
    ],
    deps = [
        ":shape",
        "@com_google_googletest//:gtest_main",
    ],
)
