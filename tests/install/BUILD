load("@rules_python//python:py_test.bzl", "py_test")

py_test(
    name = "install_test",
    size = "medium",
    srcs = ["install_test.py"],
    data = glob(["project/*"]) + [
        "//:dist",
        "//:pages",
        "//tools/install:install.sh",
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
