load(":precompiled.bzl", "precompiled_header")

package(default_visibility = ["//visibility:public"])

genrule(
    name = "link_stub",
    srcs = [
        "link_stub.sh",
        "//runtime:libacc.so.1",
    ],
    outs = ["stub/libacc.so"],
    cmd = "$(location link_stub.sh) $(location //runtime:libacc.so.1) $@",
)

_COMMON_HEADERS = [
    "algorithm",
    "array",
    "atomic",
    "bit",
    "chrono",
    "cstddef",
    "cstdint",
    "cstdlib",
    "cstring",
    "deque",
    "functional",
    "map",
    "memory",
    "mutex",
    "optional",
    "set",
    "span",
    "string",
    "string_view",
    "thread",
    "utility",
    "vector",
    "absl/container/flat_hash_map.h",
    "absl/container/flat_hash_set.h",
    "absl/container/inlined_vector.h",
    "absl/functional/function_ref.h",
    "absl/status/statusor.h",
    "absl/strings/str_cat.h",
    "absl/strings/str_format.h",
    "absl/strings/str_join.h",
    "absl/strings/str_split.h",
    "absl/types/span.h",
]

_ABSEIL = ["@com_google_absl//absl/%s" % name for name in [
    "container:flat_hash_map",
    "container:flat_hash_set",
    "container:inlined_vector",
    "functional:function_ref",
    "status:statusor",
    "strings",
    "strings:str_format",
    "types:span",
]]

# The variants match the options that .bazelrc gives to some files.
precompiled_header(
    name = "library_headers",
    headers = _COMMON_HEADERS,
    variants = [
        "",
        "-O0",
    ],
    deps = _ABSEIL,
)

precompiled_header(
    name = "test_headers",
    testonly = True,
    headers = _COMMON_HEADERS + [
        "gmock/gmock.h",
        "gtest/gtest.h",
    ],
    variants = ["-O0 -g0"],
    deps = _ABSEIL + ["@com_google_googletest//:gtest"],
)
