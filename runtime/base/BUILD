load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//runtime:__subpackages__",
    "//tests:__subpackages__",
    "//tools:__subpackages__",
])

cc_library(
    name = "base",
    srcs = [
        "address.cc",
        "call_site.cc",
        "link_map.cc",
        "status_details.cc",
    ],
    hdrs = [
        "address.h",
        "brief_mutex.h",
        "call_site.h",
        "device_type.h",
        "kernel_time.h",
        "link_map.h",
        "poison.h",
        "queue_id.h",
        "status_details.h",
        "thread_exit.h",
        "thread_fence.h",
        "thread_local.h",
    ],
    deps = [
        ":status",
        "//include:headers",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/status",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings:cord",
        "@com_google_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "settings",
    srcs = [
        "settings.cc",
        "settings_table.cc",
    ],
    hdrs = [
        "settings.h",
        "settings_table.h",
    ],
    deps = [
        ":base",
        ":byte_size",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
    ],
)

cc_library(
    name = "byte_size",
    srcs = ["byte_size.cc"],
    hdrs = ["byte_size.h"],
    deps = [
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "rank",
    srcs = ["rank.cc"],
    hdrs = ["rank.h"],
    deps = ["@com_google_absl//absl/strings"],
)

cc_library(
    name = "status",
    hdrs = ["status.h"],
    deps = [
        "@com_google_absl//absl/status",
        "@com_google_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "version",
    hdrs = ["version.h"],
)

exports_files(["version.h"])

cc_test(
    name = "settings_test",
    size = "small",
    srcs = ["settings_test.cc"],
    data = ["//:pages"],
    deps = [
        ":byte_size",
        ":settings",
        "@com_google_absl//absl/strings",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_test(
    name = "thread_exit_test",
    size = "small",
    srcs = ["thread_exit_test.cc"],
    tags = ["threads"],
    deps = [
        ":base",
        "@com_google_googletest//:gtest_main",
    ],
)

# tools/fuzz runs it; this keeps it compiling.
cc_library(
    name = "settings_fuzzer",
    testonly = True,
    srcs = ["settings_fuzzer.cc"],
    deps = [
        ":settings",
        "@com_google_absl//absl/strings",
    ],
)
