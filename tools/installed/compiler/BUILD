load("@libacc_machine//:facts.bzl", "GCC_FOLDER")
load("//tools/build:compiler.bzl", "for_build_machine")

package(default_visibility = ["//visibility:public"])

for_build_machine(
    name = "wrappers",
    srcs = [
        "//tools/installed/compiler/driver:acc-g++",
        "//tools/installed/compiler/driver:acc-gcc",
        "//tools/installed/compiler/driver:acc-gfortran",
    ],
    tags = ["nosan"],
)

for_build_machine(
    name = "plugin",
    srcs = ["//tools/installed/compiler/plugin:libacc_plugin.so"],
    tags = ["nosan"],
)

# The plugin for the GCC that builds the test programs.
alias(
    name = "test_plugin",
    actual = ":other_gcc_plugin" if GCC_FOLDER else ":plugin",
    tags = ["nosan"],
)

genrule(
    name = "other_gcc_plugin",
    srcs = [
        "//include:header_files",
        "//tools/installed/compiler/plugin:sources",
    ],
    outs = ["other_gcc/libacc_plugin.so"],
    cmd = """{gcc}/g++ -std=c++20 -O1 -fno-rtti -fPIC -shared -I. -o $@ \\
        -isystem "$$({gcc}/gcc -print-file-name=plugin)/include" \\
        $$(printf '%s\\n' $(SRCS) | grep '[.]cc$$')""".format(gcc = GCC_FOLDER),
    tags = ["manual"],
)
