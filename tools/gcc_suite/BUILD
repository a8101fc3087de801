load("@rules_python//python:py_test.bzl", "py_test")

py_test(
    name = "gcc_suite_test",
    size = "small",
    srcs = [
        "dejagnu.py",
        "gcc_suite_test.py",
        "judge.py",
    ],
    data = ["expected_differences.txt"],
    tags = ["nosan"],
    deps = ["//tools/harness:process"],
)
