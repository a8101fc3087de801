load("@rules_python//python:py_test.bzl", "py_test")

py_test(
    name = "exports_test",
    size = "small",
    srcs = ["exports_test.py"],
    data = [
        "//include:fortran",
        "//include:header_files",
        "//runtime:libacc.so.1",
    ],
    tags = ["nosan"],
)

py_test(
    name = "headers_test",
    size = "small",
    srcs = ["headers_test.py"],
    data = ["//include:header_files"],
    tags = ["nosan"],
)
