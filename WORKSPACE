workspace(name = "libacc")

load("//tools/build:deps.bzl", "libacc_deps")

libacc_deps()
