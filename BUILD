load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("@rules_shell//shell:sh_binary.bzl", "sh_binary")
load("//tools/build:compiler.bzl", "compiler_step")
load("//tools/build:release_flags.bzl", "with_release_flags")

package(default_visibility = ["//visibility:public"])

exports_files(["tools/setup"])

# What another workspace depends on.
cc_library(
    name = "acc",
    srcs = [":library"],
    linkopts = ["-fopenacc"],
    deps = [
        ":compiler",
        "//include:headers",
    ],
)

compiler_step(
    name = "compiler",
    srcs = [":compiler_files"],
)

with_release_flags(
    name = "compiler_files",
    srcs = [
        "//tools/installed/compiler:plugin",
        "//tools/installed/compiler:wrappers",
    ],
    visibility = ["//visibility:private"],
)

with_release_flags(
    name = "library",
    srcs = ["//runtime:libacc.so.1"],
    visibility = ["//visibility:private"],
)

genrule(
    name = "dist",
    srcs = [
        "LICENSE",
        "NOTICE",
        "//runtime/base:version.h",
        "//tools/installed/package:make_dist.sh",
        ":installed_files",
    ],
    outs = ["libacc-linux-x86_64.tar.gz"],
    cmd = "$(location //tools/installed/package:make_dist.sh) $@ $(location //runtime/base:version.h) $(location LICENSE) $(location NOTICE) $(locations :installed_files)",
)

with_release_flags(
    name = "installed_files",
    srcs = [
        "//include:fortran",
        "//include:header_files",
        "//runtime:libacc.so.1",
        "//runtime/check:libacc_check.so",
        "//tools/installed/accinfo",
        "//tools/installed/accrun",
        "//tools/installed/compiler:plugin",
        "//tools/installed/compiler:wrappers",
        "//tools/installed/compiler/device_library",
        "//tools/installed/compiler/plugin:sources",
        "//tools/installed/package:package_files",
    ],
    visibility = ["//visibility:private"],
)

sh_binary(
    name = "install",
    srcs = ["//tools/installed/package:install.sh"],
    args = ["$(rootpath :dist)"],
    data = [":dist"],
)

filegroup(
    name = "pages",
    srcs = glob(
        [
            "*.md",
            "docs/*.md",
        ],
        allow_empty = True,
    ),
)
