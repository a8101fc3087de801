load("@rules_cc//cc:cc_binary.bzl", "cc_binary")

_SYMBOL_LISTS = [
    "//runtime/api:symbols.txt",
    "//runtime/facts:symbols.txt",
    "//runtime/fortran:symbols.txt",
    "//runtime/gcc:symbols.txt",
    "//runtime/prof:symbols.txt",
]

genrule(
    name = "exports",
    srcs = _SYMBOL_LISTS,
    outs = [
        "libacc.lds",
        "gomp_aliases.s",
    ],
    cmd = "python3 $(location make_exports.py) $(OUTS) $(SRCS)",
    tools = ["make_exports.py"],
)

cc_binary(
    name = "libacc.so.1",
    srcs = ["gomp_aliases.s"],
    linkopts = [
        "-Wl,--version-script=$(location libacc.lds)",
        "-Wl,-soname,libacc.so.1",
        "-Wl,-Bsymbolic",
        # Threads and their exit handlers outlive a dlclose.
        "-Wl,-z,nodelete",
        "-Wl,--exclude-libs,ALL",
        "-l:libstdc++.a",
        "-static-libgcc",
    ],
    linkshared = True,
    visibility = ["//visibility:public"],
    deps = [
        "libacc.lds",
        "//runtime/api",
        "//runtime/facts",
        "//runtime/fortran",
        "//runtime/gcc",
        "//runtime/prof",
    ],
)
