load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("@rules_cc//cc:cc_test.bzl", "cc_test")

# Source text in, source text out.
cc_library(
    name = "lowering",
    srcs = [
        "c_source.cc",
        "c_update.cc",
        "fortran_calls.cc",
        "fortran_form.cc",
        "fortran_source.cc",
        "fortran_update.cc",
        "outline.cc",
        "source_line.cc",
        "update_directive.cc",
    ],
    hdrs = [
        "c_source.h",
        "c_update.h",
        "fortran_calls.h",
        "fortran_form.h",
        "fortran_source.h",
        "fortran_translation.h",
        "fortran_update.h",
        "outline.h",
        "source_line.h",
        "update_directive.h",
    ],
    deps = [
        "//include:headers",
        "//runtime/base",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
    ],
)

# Command lines, files and processes.
cc_library(
    name = "commands",
    srcs = [
        "command_line.cc",
        "compile.cc",
        "compile_fortran.cc",
        "driver.cc",
        "system.cc",
    ],
    hdrs = [
        "command_line.h",
        "compile.h",
        "compile_fortran.h",
        "driver.h",
        "system.h",
    ],
    deps = [
        ":lowering",
        "//runtime/base",
        "@com_google_absl//absl/cleanup",
        "@com_google_absl//absl/status:statusor",
        "@com_google_absl//absl/strings",
    ],
)

cc_library(
    name = "main",
    srcs = ["main.cc"],
    deps = [
        ":commands",
        "//runtime/base",
        "//runtime/base:version",
        "@com_google_absl//absl/strings",
    ],
)

[
    cc_binary(
        name = "acc-" + compiler,
        # They run where only glibc is installed. Bazel links with gcc, which
        # ignores -static-libstdc++.
        linkopts = [
            "-static-libgcc",
            "-l:libstdc++.a",
        ],
        visibility = ["//visibility:public"],
        deps = [":main"],
    )
    for compiler in [
        "gcc",
        "g++",
        "gfortran",
    ]
]

cc_test(
    name = "wrappers_test",
    size = "small",
    srcs = [
        "commands_test.cc",
        "lowering_test.cc",
    ],
    deps = [
        ":commands",
        ":lowering",
        "@com_google_googletest//:gtest_main",
    ],
)
