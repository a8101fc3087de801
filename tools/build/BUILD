package(default_visibility = ["//visibility:public"])

config_setting(
    name = "asan",
    define_values = {"sanitizer": "asan"},
)

config_setting(
    name = "tsan",
    define_values = {"sanitizer": "tsan"},
)

genrule(
    name = "link_stub",
    srcs = [
        "link_stub.sh",
        "//runtime:libacc.so.1",
    ],
    outs = ["stub/libacc.so"],
    cmd = "$(location link_stub.sh) $(location //runtime:libacc.so.1) $@",
)
