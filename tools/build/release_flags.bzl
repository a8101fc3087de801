"""Builds libacc properly in a workspace that does not have its .bazelrc."""

_FLAGS = {
    "//command_line_option:copt": ["-O2", "-fno-semantic-interposition", "-fno-tree-slp-vectorize"],
    "//command_line_option:cxxopt": ["-std=c++20"],
    "//command_line_option:host_cxxopt": ["-std=c++20"],
}

def _add_flags_impl(settings, _attr):
    # In libacc's own workspace nothing is missing, so nothing is built twice.
    return {
        option: settings[option] + [flag for flag in flags if flag not in settings[option]]
        for option, flags in _FLAGS.items()
    }

_add_flags = transition(implementation = _add_flags_impl, inputs = _FLAGS.keys(), outputs = _FLAGS.keys())

def _with_release_flags_impl(ctx):
    return DefaultInfo(files = depset(ctx.files.srcs))

with_release_flags = rule(
    doc = "Offers the files of `srcs`, compiled as optimised C++20 whatever the command line says.",
    implementation = _with_release_flags_impl,
    attrs = {"srcs": attr.label_list(cfg = _add_flags)},
)
