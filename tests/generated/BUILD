# Random programs against a model of every byte. generate.py makes longer runs.

load("@rules_python//python:py_test.bzl", "py_test")

py_test(
    name = "generated_test",
    size = "medium",
    srcs = glob(["*.py"]),
    data = glob(["probes.*"]) + ["//:dist"],
    tags = ["nosan"],
    deps = ["//tools/harness:process"],
)
