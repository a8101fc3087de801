load("@rules_python//python:py_test.bzl", "py_test")

py_test(
    name = "report_test",
    size = "small",
    srcs = ["report_test.py"],
    args = [
        "$(rootpaths //tools/compiler:wrappers)",
        "$(rootpaths //tools/compiler:test_plugin)",
    ],
    data = [
        "loops.c",
        "loops.f90",
        "//tools/compiler:test_plugin",
        "//tools/compiler:wrappers",
    ],
    tags = ["nosan"],
)
