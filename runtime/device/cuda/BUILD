load("@libacc_machine//:facts.bzl", "PTXAS")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//tools/build:precompiled.bzl", "cc_library", "cc_test")

cc_library(
    name = "context",
    srcs = [
        "context.cc",
        "driver.cc",
    ],
    hdrs = [
        "context.h",
        "driver.h",
    ],
    linkopts = ["-ldl"],
    deps = [
        "//runtime/base",
        "//runtime/device",
        "@com_google_absl//absl/memory",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
        "@cuda//:cuda_h",
    ],
)

cc_library(
    name = "module",
    srcs = [
        "geometry.cc",
        "geometry.h",
        "graph.cc",
        "jit.cc",
        "jit.h",
        "kernel.cc",
        "kernel.h",
        "launcher.cc",
        "launcher.h",
        "module.cc",
        "packet_plan.cc",
        "packet_plan.h",
        "registers.cc",
        "registers.h",
        "stopwatch.cc",
        "stopwatch.h",
        "sync_slot.cc",
        "sync_slot.h",
    ],
    hdrs = [
        "graph.h",
        "module.h",
    ],
    deps = [
        ":context",
        ":stream",
        "//runtime/base",
        "//runtime/base:settings",
        "//runtime/device",
        "//runtime/math",
        "//runtime/ptx",
        "@com_google_absl//absl/cleanup",
        "@com_google_absl//absl/container:flat_hash_map",
        "@com_google_absl//absl/container:inlined_vector",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/memory",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
        "@com_google_absl//absl/strings:str_format",
        "@com_google_absl//absl/types:span",
    ],
)

genrule(
    name = "copy_kernels_text",
    srcs = ["copy_kernels.ptx"],
    outs = ["copy_kernels_text.cc"],
    cmd = """{
        echo 'namespace libacc { extern const char kCopyKernelsPtx[] = R"ptx('
        cat $<
        echo ')ptx"; }'
    } >$@""",
)

cc_library(
    name = "copy_kernels",
    srcs = [
        "copy_kernels.cc",
        ":copy_kernels_text",
    ],
    hdrs = ["copy_kernels.h"],
    deps = [
        ":context",
        "//runtime/base",
        "//runtime/device",
        "@com_google_absl//absl/status",
    ],
)

sh_test(
    name = "copy_kernels_test",
    size = "small",
    srcs = ["copy_kernels_test.sh"],
    args = [
        str(PTXAS),
        "$(location copy_kernels.ptx)",
    ],
    data = ["copy_kernels.ptx"],
    tags = ["nosan"] + ([] if PTXAS else ["manual"]),
)

cc_library(
    name = "stream",
    srcs = ["stream.cc"],
    hdrs = ["stream.h"],
    deps = [
        ":context",
        ":copy_kernels",
        "//runtime/base",
        "//runtime/device",
        "@com_google_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "cuda",
    srcs = ["platform.cc"],
    hdrs = ["platform.h"],
    visibility = [
        "//runtime/copy:__pkg__",
        "//runtime/device:__pkg__",
        "//runtime/memory:__pkg__",
        "//runtime/process:__pkg__",
        "//runtime/queue:__pkg__",
        "//tools:__subpackages__",
    ],
    deps = [
        ":context",
        ":copy_kernels",
        ":module",
        ":stream",
        "//runtime/base",
        "//runtime/base:settings",
        "//runtime/device",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings:str_format",
    ],
)

cc_test(
    name = "platform_test",
    size = "small",
    srcs = ["platform_test.cc"],
    deps = [
        ":cuda",
        "//runtime/base",
        "//runtime/device:testing",
        "//tests/stand_in",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_test(
    name = "module_test",
    size = "small",
    srcs = [
        "geometry.h",
        "geometry_test.cc",
        "launcher.h",
        "module_test.cc",
        "packet_plan.h",
        "packet_plan_test.cc",
    ],
    data = ["//runtime/ptx:testdata/sum.ptx"],
    deps = [
        ":cuda",
        ":module",
        "//runtime/ptx",
        "//tests/stand_in",
        "@com_google_absl//absl/strings",
        "@com_google_googletest//:gtest_main",
    ],
)
