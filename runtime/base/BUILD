load("@rules_cc//cc:cc_library.bzl", "cc_library")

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
    ],
    hdrs = [
        "address.h",
        "call_site.h",
        "device_type.h",
        "queue_id.h",
        "status.h",
    ],
    deps = [
        "@com_google_absl//absl/status",
        "@com_google_absl//absl/status:statusor",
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
    name = "version",
    hdrs = ["version.h"],
)
