package(default_visibility = ["//visibility:public"])

exports_files(glob(
    ["README.md"],
    allow_empty = True,
))
