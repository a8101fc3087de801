load("@rules_python//python:py_library.bzl", "py_library")
load("@rules_python//python:py_test.bzl", "py_test")

package(default_visibility = ["//visibility:public"])

py_library(
    name = "process",
    srcs = ["process.py"],
)

py_library(
    name = "program_runner",
    srcs = ["program_runner.py"],
    deps = [":process"],
)

py_library(
    name = "machine",
    srcs = ["machine.py"],
    deps = [":process"],
)

py_test(
    name = "harness_test",
    size = "small",
    srcs = [
        "benchmarks.py",
        "bundle_runner.py",
        "harness_test.py",
    ],
    tags = ["nosan"],
    deps = [
        ":machine",
        ":program_runner",
    ],
)
