load("@rules_cc//cc:cc_test.bzl", "cc_test")
load("@rules_python//python:py_test.bzl", "py_test")

py_test(
    name = "install_test",
    size = "medium",
    srcs = ["install_test.py"],
    data = glob(["project/*"]) + [
        "//:dist",
        "//:pages",
        "//tools/installed/package:install.sh",
    ],
    tags = ["nosan"],
    deps = ["//tools/harness:process"],
)

py_test(
    name = "setup_test",
    size = "small",
    srcs = ["setup_test.py"],
    data = ["//:tools/setup"],
    tags = ["nosan"],
)

# As another workspace builds a program. from_bazel.sh makes such a workspace.
cc_test(
    name = "bazel_test",
    size = "small",
    srcs = ["needs_facts.c"],
    copts = [
        "$(ACC_COPTS)",
        "-foffload=disable",
    ],
    env = {"ACC_DEVICE_TYPE": "emulated"},
    linkopts = ["-foffload=disable"],
    tags = ["nosan"],
    toolchains = ["//:compiler"],
    deps = ["//:acc"],
)
