package(default_visibility = ["//visibility:public"])

exports_files(["README.md"])
