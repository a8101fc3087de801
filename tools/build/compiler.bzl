"""Offers the wrappers and the plugin to the actions that compile OpenACC.

They are built for the build machine. So a sanitizer leaves them alone, and every configuration
shares one build of them.
"""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

def _for_build_machine_impl(ctx):
    return DefaultInfo(files = depset(ctx.files.srcs), runfiles = ctx.runfiles(ctx.files.srcs))

for_build_machine = rule(
    doc = "Offers the files of `srcs`, built as tools.",
    implementation = _for_build_machine_impl,
    attrs = {"srcs": attr.label_list(cfg = "exec")},
)

def _compiler_step_impl(ctx):
    files = {file.basename: file for file in ctx.files.srcs}
    wrapper, plugin = files["acc-gcc"], files["libacc_plugin.so"]
    options = "-fopenacc -wrapper %s,--acc-step,--acc-plugin=%s" % (wrapper.path, plugin.path)
    return [
        # As headers, they are inputs of each compilation that depends on them.
        CcInfo(compilation_context = cc_common.create_compilation_context(headers = depset([wrapper, plugin]))),
        platform_common.TemplateVariableInfo({"ACC_COPTS": options}),
    ]

compiler_step = rule(
    doc = "Defines $(ACC_COPTS), with which a cc_library or cc_binary compiles as acc-gcc does.",
    implementation = _compiler_step_impl,
    attrs = {"srcs": attr.label_list()},
)
