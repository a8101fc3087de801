load("@rules_python//python:py_test.bzl", "py_test")

py_test(
    name = "report_test",
    size = "small",
    srcs = ["report_test.py"],
    args = [
        "$(rootpaths //tools/installed/compiler:wrappers)",
        "$(rootpaths //tools/installed/compiler:test_plugin)",
    ],
    data = [
        "loops.c",
        "loops.f90",
        "//tools/installed/compiler:test_plugin",
        "//tools/installed/compiler:wrappers",
    ],
    tags = ["nosan"],
)
