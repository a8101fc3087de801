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
    hdrs = ["settings.h"],
    deps = [
        ":base",
        "@com_google_absl//absl/status:statusor",
    ],
)
