package(default_visibility = ["//:__pkg__"])

exports_files([
    "install.sh",
    "make_dist.sh",
])

filegroup(
    name = "package_files",
    srcs = [
        "libacc.pc.in",
        "libacc-config.cmake",
        "libacc-config-version.cmake.in",
    ],
)
