"""Repository rules that find libacc's dependencies on the machine; nothing is downloaded."""

load(":offline.bzl", "offline_rule_sets")

_HEADER = """load("@rules_cc//cc:cc_library.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])
"""

_ADVICE = "run libacc's tools/setup"

def _deps_dir(ctx):
    return ctx.os.environ.get("LIBACC_DEPS") or ctx.os.environ["HOME"] + "/.cache/libacc"

def _output_of(ctx, command):
    result = ctx.execute(command)
    if result.return_code != 0:
        fail("`%s` failed; %s\n%s" % (" ".join(command), _ADVICE, result.stderr))
    return result.stdout.strip()

def _write_library(ctx, name, linkopts = []):
    """Writes a BUILD file that offers everything under include/ as one library."""
    ctx.file("BUILD", _HEADER + "cc_library(name = %r, hdrs = glob(['include/**']), includes = ['include'], linkopts = %r)\n" % (name, linkopts))

def _system_library_impl(ctx):
    # The toolchain already knows the system's include and library folders.
    rules = [_HEADER]
    for target, linkopts in ctx.attr.targets.items():
        rules.append("cc_library(name = %r, linkopts = %r)" % (target, linkopts))
    ctx.file("BUILD", "\n".join(rules))

_system_library = repository_rule(
    implementation = _system_library_impl,
    attrs = {"targets": attr.string_list_dict(doc = "The link options of each target.")},
)

# Upstream's labels, by package. All are aliases of one prebuilt library.
_ABSL_TARGETS = {
    "algorithm": "algorithm container",
    "base": "base config core_headers dynamic_annotations endian log_severity",
    "cleanup": "cleanup",
    "container": "btree fixed_array flat_hash_map flat_hash_set inlined_vector node_hash_map node_hash_set",
    "debugging": "leak_check stacktrace symbolize",
    "functional": "any_invocable bind_front function_ref",
    "hash": "hash",
    "memory": "memory",
    "meta": "type_traits",
    "numeric": "bits int128",
    "random": "bit_gen_ref distributions random seed_sequences",
    "status": "status statusor",
    "strings": "cord str_format string_view strings",
    "synchronization": "synchronization",
    "time": "time",
    "types": "any compare optional span variant",
    "utility": "utility",
}

def _absl_impl(ctx):
    # Debian's archives are not position-independent, so they cannot go into a
    # shared library; conda-forge's can.
    prefix = ctx.os.environ.get("LIBACC_ABSL") or _deps_dir(ctx) + "/absl-prebuilt"
    if not ctx.path(prefix + "/lib/libabsl_base.a").exists:
        fail("No Abseil in %s; %s" % (prefix, _ADVICE))
    ctx.symlink(prefix + "/include/absl", "include/absl")
    archives = sorted([str(p) for p in ctx.path(prefix + "/lib").readdir() if p.basename.endswith(".a")])
    _write_library(ctx, "prebuilt", ["-Wl,--start-group"] + archives + ["-Wl,--end-group", "-pthread"])
    for package, names in _ABSL_TARGETS.items():
        aliases = ["alias(name = %r, actual = '//:prebuilt')\n" % name for name in names.split(" ")]
        ctx.file("absl/%s/BUILD" % package, _HEADER + "".join(aliases))

_absl = repository_rule(implementation = _absl_impl, environ = ["LIBACC_ABSL", "LIBACC_DEPS"], local = True)

def _cuda_header_impl(ctx):
    roots = [_deps_dir(ctx) + "/cuda/targets/x86_64-linux", ctx.os.environ.get("CUDA_HOME"), "/usr/local/cuda", "/usr"]
    for root in roots:
        if root and ctx.path(root + "/include/" + ctx.attr.paths[0]).exists:
            for path in ctx.attr.paths:
                ctx.symlink(root + "/include/" + path, "include/" + path)
            _write_library(ctx, ctx.attr.library)
            return
    fail("%s not found; set CUDA_HOME or %s" % (ctx.attr.paths[0], _ADVICE))

_cuda_header = repository_rule(
    implementation = _cuda_header_impl,
    attrs = {"library": attr.string(), "paths": attr.string_list()},
    environ = ["CUDA_HOME", "LIBACC_DEPS"],
    local = True,
)

def _libbacktrace_impl(ctx):
    for header in ["include/backtrace.h", "include/backtrace-supported.h"]:
        ctx.symlink(_output_of(ctx, ["gcc", "-print-file-name=" + header]), header)
    _write_library(ctx, "backtrace", [_output_of(ctx, ["gcc", "-print-file-name=libbacktrace.a"])])

_libbacktrace = repository_rule(implementation = _libbacktrace_impl, local = True)

def _gcc_plugin_impl(ctx):
    headers = _output_of(ctx, ["gcc", "-print-file-name=plugin"]) + "/include"
    if not ctx.path(headers + "/gcc-plugin.h").exists:
        fail("GCC's plugin headers are not installed; " + _ADVICE)
    ctx.symlink(headers, "include")
    _write_library(ctx, "headers")

_gcc_plugin = repository_rule(implementation = _gcc_plugin_impl, local = True)

def _machine_impl(ctx):
    toolkit = ctx.os.environ.get("CUDA_HOME") or "/usr/local/cuda"
    test_gcc = ctx.os.environ.get("TEST_GCC")  # Set by tools/with_gcc.
    gcc = test_gcc + "/bin/gcc" if test_gcc else "gcc"
    offload = _output_of(ctx, [gcc, "-print-prog-name=accel/nvptx-none/mkoffload"])
    assemblers = [root + "/bin/ptxas" for root in [_deps_dir(ctx) + "/ptxas", toolkit]]
    facts = {
        "CUDA_TOOLKIT": toolkit if ctx.path(toolkit + "/include/cublas_v2.h").exists else None,
        "GCC_FOLDER": test_gcc + "/bin" if test_gcc else None,
        "HAS_MPI": bool(ctx.which("mpicc") and ctx.which("mpirun")),
        "HAS_NVPTX": offload.startswith("/"),
        "PTXAS": ([path for path in assemblers if ctx.path(path).exists] + [None])[0],
    }
    ctx.file("BUILD", "")
    ctx.file("facts.bzl", "".join(["%s = %r\n" % fact for fact in facts.items()]))

_machine = repository_rule(
    doc = "Tells BUILD files which optional software is installed.",
    implementation = _machine_impl,
    environ = ["CUDA_HOME", "LIBACC_DEPS", "TEST_GCC"],
    local = True,
)

def _unless_declared(repository, name, **kwargs):
    if not native.existing_rule(name):
        repository(name = name, **kwargs)

def libacc_deps():
    """Declares each repository that libacc needs and the workspace has not declared itself."""
    offline_rule_sets()
    _unless_declared(_absl, "com_google_absl")
    _unless_declared(_cuda_header, "cuda", library = "cuda_h", paths = ["cuda.h", "cudaTypedefs.h"])
    _unless_declared(_cuda_header, "nvtx", library = "nvtx", paths = ["nvtx3"])
    _unless_declared(_gcc_plugin, "gcc_plugin")
    _unless_declared(_libbacktrace, "libbacktrace")
    _unless_declared(_machine, "libacc_machine")
    _unless_declared(_system_library, "com_google_googletest", targets = {
        "gtest": ["-lgmock", "-lgtest", "-pthread"],
        "gtest_main": ["-lgtest_main", "-lgmock", "-lgtest", "-pthread"],
    })
    _unless_declared(_system_library, "com_github_google_benchmark", targets = {
        "benchmark": ["-lbenchmark", "-pthread"],
        "benchmark_main": ["-lbenchmark_main", "-lbenchmark", "-pthread"],
    })
