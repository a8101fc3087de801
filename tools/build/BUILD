package(default_visibility = ["//visibility:public"])

genrule(
    name = "link_stub",
    srcs = [
        "link_stub.sh",
        "//runtime:libacc.so.1",
    ],
    outs = ["stub/libacc.so"],
    cmd = "$(location link_stub.sh) $(location //runtime:libacc.so.1) $@",
)
