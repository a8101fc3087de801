"""C++ rules whose sources start from a precompiled header.

Reading the standard library's and Abseil's headers is four fifths of a source's compilation.
clang-tidy reads each source without it, and so finds a missing include.
"""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@rules_cc//cc:cc_library.bzl", plain_library = "cc_library")
load("@rules_cc//cc:cc_test.bzl", plain_test = "cc_test")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

def _precompiled_header_impl(ctx):
    toolchain = find_cpp_toolchain(ctx)
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain, requested_features = ctx.features)
    context = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]).compilation_context
    header = ctx.actions.declare_file(ctx.label.name + ".h")
    ctx.actions.write(header, "".join(["#include <%s>\n" % name for name in ctx.attr.headers]))
    files = [header]

    # GCC takes the first file of this folder that fits the options, or else the text.
    for variant in ctx.attr.variants:
        files.append(ctx.actions.declare_file("%s.gch/%d" % (header.basename, len(files))))
        options = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + [word for word in variant.split(" ") if word]
        variables = cc_common.create_compile_variables(
            cc_toolchain = toolchain,
            feature_configuration = features,
            source_file = header.path,
            output_file = files[-1].path,
            user_compile_flags = options + ["-I" + (ctx.label.workspace_root or "."), "-x", "c++-header"],
            system_include_directories = context.system_includes,
            use_pic = True,
        )
        ctx.actions.run(
            executable = cc_common.get_tool_for_action(feature_configuration = features, action_name = "c++-compile"),
            arguments = cc_common.get_memory_inefficient_command_line(feature_configuration = features, action_name = "c++-compile", variables = variables),
            inputs = depset([header] + ctx.files.srcs, transitive = [context.headers, toolchain.all_files]),
            outputs = [files[-1]],
            mnemonic = "CppPrecompile",
            use_default_shell_env = True,
        )
    own = CcInfo(compilation_context = cc_common.create_compilation_context(headers = depset(files + ctx.files.srcs)))
    return [DefaultInfo(files = depset(files)), cc_common.merge_cc_infos(cc_infos = [own, CcInfo(compilation_context = context)])]

precompiled_header = rule(
    doc = "Makes NAME.h, which includes `headers`, and compiles it with each string of options in `variants`.",
    implementation = _precompiled_header_impl,
    attrs = {
        "deps": attr.label_list(providers = [CcInfo]),
        "headers": attr.string_list(),
        "srcs": attr.label_list(allow_files = True),
        "variants": attr.string_list(default = [""]),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)

def _starting_with(name, cxxopts = [], deps = [], **kwargs):
    return kwargs | {
        "cxxopts": cxxopts + ["-include", "tools/build/%s.h" % name],
        "deps": deps + [Label(":" + name)],
    }

def cc_library(name, **kwargs):
    plain_library(name = name, **_starting_with("library_headers", **kwargs))

def cc_test(name, **kwargs):
    plain_test(name = name, **_starting_with("test_headers", **kwargs))
