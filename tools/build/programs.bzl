"""Builds OpenACC programs with the system's GCC or that of tools/with_gcc, and tests them on libacc."""

load("@libacc_machine//:facts.bzl", "CUDA_TOOLKIT", "GCC_FOLDER", "HAS_MPI", "HAS_NVPTX")

_LIBRARY = Label("//runtime:libacc.so.1")

# `--no-verify`: a recent ptxas on the PATH refuses GCC 12's PTX, which the driver accepts.
_OFFLOAD = ["-foffload=nvptx-none", "-foffload-options=nvptx-none=-Wa,--no-verify", "-foffload-options=-lm"]

_WRAPPERS = [Label("//tools/installed/compiler" + name) for name in [":wrappers", ":test_plugin", "/device_library"]]

_WAYS = ["linked", "preloaded", "checked"]

def _driver(source):
    """Returns the GCC driver that compiles `source`, or None for a header."""
    extension = source.rpartition(".")[2].lower()
    if extension in ["f", "f90", "f95", "f03", "f08"]:
        return "gfortran"
    return {"c": "gcc", "cc": "g++", "cpp": "g++"}.get(extension)

def _drivers(sources):
    return sorted({_driver(source): None for source in sources if _driver(source)})

def _quote(words):
    return " ".join(["'%s'" % word.replace("'", "'\\''") for word in words])

def _run(ctx, command, **kwargs):
    path = "PATH=%s:$PATH\n" % _quote([GCC_FOLDER]) if GCC_FOLDER else ""
    ctx.actions.run_shell(command = path + command, use_default_shell_env = True, **kwargs)

def _mpi_flags(ctx, driver, step):
    wrapper = {"g++": "mpicxx", "gcc": "mpicc", "gfortran": "mpifort"}[driver]
    return " $(%s --showme:%s)" % (wrapper, step) if ctx.attr.mpi else ""

def _tools(ctx):
    return {file.basename: file.path for file in ctx.files.wrappers}

_MAKE_PREFIX = ["set -e", "export LIBACC_PREFIX=$(mktemp -d)", "trap 'rm -rf $LIBACC_PREFIX' EXIT"]

def _compile(ctx):
    """Compiles the sources in order, in one action, since Fortran modules need that."""
    tools = _tools(ctx)
    commands = _MAKE_PREFIX + ["mkdir $LIBACC_PREFIX/include"]
    if tools:
        commands.append("export LIBACC_PLUGIN=" + _quote([tools["libacc_plugin.so"]]))
    if ctx.files.headers:
        commands.append("cp %s $LIBACC_PREFIX/include" % _quote([file.path for file in ctx.files.headers]))
    objects = []
    for index, source in enumerate(ctx.files.srcs):
        driver = _driver(source.path)
        if not driver:
            continue
        objects.append(ctx.actions.declare_file("_objs/%s/%d.o" % (ctx.label.name, index)))
        flags = ctx.attr.flags + ["-I.", "-I" + ctx.bin_dir.path] + ctx.attr.copts + ctx.attr.source_copts.get(source.basename, [])
        commands.append("%s -I$LIBACC_PREFIX/include%s%s" % (
            _quote([tools.get("acc-" + driver, driver)] + flags + ["-c", source.path, "-o", objects[-1].path]),
            " -J$LIBACC_PREFIX" if driver == "gfortran" else "",
            _mpi_flags(ctx, driver, "compile"),
        ))
    _run(
        ctx,
        inputs = ctx.files.srcs + ctx.files.headers + ctx.files.wrappers,
        outputs = objects,
        command = "\n".join(commands),
        mnemonic = "AccCompile",
        progress_message = "Compiling OpenACC program %{label}",
    )
    return objects

def _link(ctx, objects, output, libraries, flags):
    drivers = _drivers([source.path for source in ctx.files.srcs])
    driver = [d for d in ["gfortran", "g++", "gcc"] if d in drivers][0]
    inputs = objects + libraries
    command = [_tools(ctx).get("acc-" + driver, driver)] + ctx.attr.flags + ["-o", output.path] + [file.path for file in inputs] + flags + ctx.attr.linkopts
    if driver == "gfortran" and "g++" in drivers:
        command.append("-lstdc++")
    setup = []
    if ctx.files.wrappers:
        # What an installed prefix has for a link.
        folder = "$LIBACC_PREFIX/lib/libacc/accel/nvptx-none"
        setup = _MAKE_PREFIX + [
            "mkdir -p " + folder,
            "ln -s $PWD/%s %s/mkoffload" % (_tools(ctx)["acc-gcc"], folder),
            "ln -s $PWD/%s %s" % (_tools(ctx)["libacc_device.a"], folder),
            "ln -s $PWD/%s $LIBACC_PREFIX/lib" % ctx.file._stub.path,
            "",
        ]
    _run(
        ctx,
        inputs = inputs + ctx.files.wrappers + [ctx.file._stub],
        outputs = [output],
        # GCC's table of offloaded functions needs text relocations; -z notext stops the warning.
        command = "\n".join(setup) + _quote(command + ["-lm", "-pthread", "-Wl,-z,notext"]) + _mpi_flags(ctx, driver, "link"),
        mnemonic = "AccLink",
        progress_message = "Linking OpenACC program %{output}",
    )

def _acc_binary_impl(ctx):
    objects = _compile(ctx)
    linked = ctx.actions.declare_file(ctx.label.name)
    runtime = "$ORIGIN/" + "../" * linked.short_path.count("/") + ctx.file._library.short_path.rpartition("/")[0]
    _link(ctx, objects, linked, [ctx.file._stub], ["-Wl,-rpath," + runtime])
    if ctx.outputs.gomp:
        _link(ctx, objects, ctx.outputs.gomp, [], [])
    return DefaultInfo(executable = linked, files = depset([linked]), runfiles = ctx.runfiles([ctx.file._library]))

acc_binary = rule(
    doc = "The rule behind acc_program.",
    implementation = _acc_binary_impl,
    attrs = {
        "copts": attr.string_list(),
        "flags": attr.string_list(doc = "For both the compiler and the linker."),
        "gomp": attr.output(),
        "headers": attr.label_list(allow_files = True),
        "linkopts": attr.string_list(),
        "mpi": attr.bool(),
        "source_copts": attr.string_list_dict(),
        "srcs": attr.label_list(allow_files = True),
        "wrappers": attr.label_list(allow_files = True),
        "_library": attr.label(default = _LIBRARY, allow_single_file = True),
        "_stub": attr.label(default = Label(":link_stub"), allow_single_file = True),
    },
    executable = True,
)

def acc_program(
        name,
        srcs,
        copts = [],
        linkopts = [],
        source_copts = {},
        wrapper = False,
        libacc_headers = False,
        offload = True,
        shared = False,
        cuda = False,
        mpi = False,
        tags = [],
        **kwargs):
    """Builds an OpenACC program in C, C++ or Fortran, with -fopenacc -g -O2, as a PIE.

    `name` is linked with libacc. `name.gomp`, built only if something depends on it, is the same
    objects linked with libgomp, for preloading. A program tagged `benchmark` joins tools/bundle.

    Args:
      name: the program's file name.
      srcs: sources, in the order in which to compile them, and the headers that they include.
      copts: compiler flags.
      linkopts: linker flags.
      source_copts: further compiler flags by file name, such as {"omp.c": ["-fno-openacc", "-fopenmp"]}.
      wrapper: compile with acc-gcc, acc-g++ or acc-gfortran. Implies libacc_headers.
      libacc_headers: use libacc's headers and Fortran module, not GCC's. There is then no `name.gomp`.
      offload: also compile the kernels for NVIDIA GPUs, if GCC's nvptx compiler is installed.
      shared: build a shared library.
      cuda: use the CUDA toolkit's headers and libraries. Without one, the target is `manual`.
      mpi: use Open MPI. Without it, the target is `manual`.
      tags: as for any rule.
      **kwargs: other attributes that all rules have.
    """
    drivers = _drivers(srcs)
    headers = []
    if wrapper or libacc_headers:
        headers = [Label("//include:header_files")] + ([Label("//include:fortran")] if "gfortran" in drivers else [])
    flags = ["-fopenacc", "-g", "-O2"] + (["-fPIC", "-shared"] if shared else ["-fPIE", "-pie"])
    flags += _OFFLOAD if offload and HAS_NVPTX else ["-foffload=disable"]
    if offload and HAS_NVPTX and "gfortran" in drivers:
        flags.append("-foffload-options=-lgfortran")
    if cuda and CUDA_TOOLKIT:
        flags += [flag % CUDA_TOOLKIT for flag in ["-I%s/include", "-L%s/lib64", "-L%s/lib64/stubs", "-Wl,-rpath,%s/lib64"]]
    acc_binary(
        name = name,
        srcs = srcs,
        copts = copts,
        flags = flags,
        gomp = None if headers else name + ".gomp",
        headers = headers,
        linkopts = linkopts,
        mpi = mpi,
        source_copts = source_copts,
        tags = tags + (["manual"] if (cuda and not CUDA_TOOLKIT) or (mpi and not HAS_MPI) else []),
        wrappers = _WRAPPERS if wrapper else [],
        **kwargs
    )

def _acc_test_impl(ctx):
    def expand(text):
        return ctx.expand_location(text, ctx.attr.data)

    binaries = {way: getattr(ctx.file, way) for way in _WAYS if getattr(ctx.file, way)}
    spec = ctx.actions.declare_file(ctx.label.name + ".json")
    ctx.actions.write(spec, json.encode({
        "args": [expand(word) for word in ctx.attr.program_args],
        "binaries": {way: file.short_path for way, file in binaries.items()},
        "checker": ctx.file._checker.short_path,
        "devices": ctx.attr.devices,
        "env": {key: expand(value) for key, value in ctx.attr.program_env.items()},
        "expect_failure": ctx.attr.must_fail,
        "expect_output": ctx.attr.expect_output,
        "fast_paths": ctx.attr.fast_paths,
        "launcher": [expand(word) for word in ctx.attr.launcher],
        "library": ctx.file._library.short_path,
        "reject_output": ctx.attr.reject_output,
        "sanitizer": ctx.var.get("sanitizer", ""),
        "stand_in": ctx.file.stand_in.short_path if ctx.file.stand_in else "",
    }))
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, "#!/bin/sh\nexec python3 -BS -m tools.harness.program_runner %s\n" % spec.short_path, is_executable = True)
    runfiles = ctx.runfiles([spec, ctx.file._library, ctx.file._checker] + binaries.values() + ctx.files.stand_in + ctx.files.data)
    runfiles = runfiles.merge_all([target[DefaultInfo].default_runfiles for target in ctx.attr.data + [ctx.attr._runner]])
    return DefaultInfo(executable = script, runfiles = runfiles)

acc_test = rule(
    doc = "The rule behind acc_program_test.",
    implementation = _acc_test_impl,
    attrs = {
        "checked": attr.label(allow_single_file = True),
        "data": attr.label_list(allow_files = True),
        "devices": attr.string_list(),
        "expect_output": attr.string_list(),
        "fast_paths": attr.string_list(),
        "launcher": attr.string_list(),
        "linked": attr.label(allow_single_file = True),
        "must_fail": attr.bool(),
        "preloaded": attr.label(allow_single_file = True),
        "program_args": attr.string_list(),
        "program_env": attr.string_dict(),
        "reject_output": attr.string_list(),
        "stand_in": attr.label(allow_single_file = True),
        "_checker": attr.label(default = Label("//runtime/check:libacc_check.so"), allow_single_file = True),
        "_library": attr.label(default = _LIBRARY, allow_single_file = True),
        "_runner": attr.label(default = Label("//tools/harness:program_runner")),
    },
    test = True,
)

def _check_choices(argument, values, allowed):
    if not values or [value for value in values if value not in allowed]:
        fail("%s must be some of %s, not %s" % (argument, allowed, values))

def acc_program_test(
        name,
        program,
        devices = ["emulated", "stand_in", "gpu"],
        ways = None,
        fast_paths = ["on", "off"],
        args = [],
        env = {},
        expect_failure = False,
        size = "small",
        tags = [],
        **kwargs):
    """Runs an acc_program in every combination of `devices`, `ways` and `fast_paths`.

    Args:
      name: the test's name.
      program: an acc_program, declared earlier if it is in this package.
      devices: some of `emulated`, `host`, `stand_in` (the CUDA back end over the stand-in driver,
        which is slow on large kernels) and `gpu` (which only tools/bundle runs).
      ways: some of `linked`, `preloaded` and `checked` (linked, under `accrun --check=fail`); by
        default, each that the program allows. Beside other ways, `checked` runs only once, on the
        emulated device, to show that the checker raises no false error.
      fast_paths: some of `on` and `off`.
      args: the program's arguments. Here, in `env` and in `launcher`, $(rootpath) names `data`.
      env: environment variables.
      expect_failure: require an error exit; a crash is none.
      size: as for any test.
      tags: as for any test; `exclusive_gpu` makes the bundle run it alone.
      **kwargs: `data`; `launcher`, the words to put before the program; `expect_output` and
        `reject_output`, Python regular expressions that must each, or must not, be found; other
        attributes that all tests have.
    """
    declared = native.existing_rule(program.removeprefix(":")) or {"gomp": True, "tags": []}
    if not ways:
        ways = ["linked", "preloaded"] if declared.get("gomp") else ["linked"]
        ways += ["checked"] if "emulated" in devices and not expect_failure else []
    _check_choices("devices", devices, ["emulated", "gpu", "host", "stand_in"])
    _check_choices("ways", ways, _WAYS)
    _check_choices("fast_paths", fast_paths, ["on", "off"])
    devices = [device for device in devices if HAS_NVPTX or device not in ["gpu", "stand_in"]]
    if "manual" in declared["tags"]:
        tags = tags + ["manual"]
    else:
        tags = tags + (["gpu"] if "gpu" in devices else []) + (["manual"] if devices in [[], ["gpu"]] else [])
    acc_test(
        name = name,
        checked = program if "checked" in ways else None,
        devices = devices,
        fast_paths = fast_paths,
        linked = program if "linked" in ways else None,
        must_fail = expect_failure,
        preloaded = program + ".gomp" if "preloaded" in ways else None,
        program_args = args,
        program_env = env,
        size = size,
        stand_in = Label("//tests/stand_in:libcuda.so.1") if "stand_in" in devices else None,
        tags = tags,
        **kwargs
    )
