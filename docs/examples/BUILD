load("@rules_shell//shell:sh_binary.bzl", "sh_binary")
load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

# The README's first command.
sh_binary(
    name = "demo",
    srcs = ["profile.sh"],
    args = ["$(rootpath :heat)"],
    data = [":heat"],
)

acc_program(
    name = "heat",
    srcs = ["demo.c"],
    wrapper = True,
)

acc_program_test(
    name = "demo_test",
    data = ["profile.sh"],
    devices = [
        "emulated",
        "gpu",
        "host",
    ],
    expect_output = [
        "^Running on the (GPU|emulated device)",
        "total heat is 1000.000",
        "demo.c:[0-9]+",
    ],
    launcher = ["$(rootpath profile.sh)"],
    program = "heat",
    tags = ["nosan"],  # A shell crashes with TSan's runtime preloaded.
)

acc_program(
    name = "deep_copy",
    srcs = ["deep_copy.cpp"],
)

acc_program_test(
    name = "deep_copy_test",
    program = "deep_copy",
)

acc_program(
    name = "stencil",
    srcs = ["stencil.f90"],
    wrapper = True,
)

acc_program_test(
    name = "stencil_test",
    devices = [
        "emulated",
        "gpu",
    ],
    expect_output = ["host agree"],
    program = "stencil",
)

acc_program(
    name = "cublas",
    srcs = ["cublas.c"],
    cuda = True,
    linkopts = [
        "-lcublas",
        "-lcudart",
    ],
)

acc_program_test(
    name = "cublas_test",
    devices = ["gpu"],
    program = "cublas",
)

acc_program(
    name = "mpi_halo",
    srcs = ["mpi_halo.c"],
    mpi = True,
)

# Sandboxes share /dev/shm and repeat process ids, so two runs would take the same segments there.
MPIRUN = "mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader --mca btl_vader_backing_directory /tmp --mca oob_tcp_if_include lo -np".split(" ")

# That of the program compiled without OpenACC.
CHECKSUM = "^ranks %d, checksum 145580404$"

[acc_program_test(
    name = "mpi_halo_%d_test" % ranks,
    devices = ["emulated"],
    expect_output = [CHECKSUM % ranks],
    fast_paths = ["on"],
    launcher = MPIRUN + [str(ranks)],
    program = "mpi_halo",
    tags = ["nosan"],
) for ranks in [
    1,
    2,
]]

# Makes this folder a prefix for accrun.
genrule(
    name = "library",
    srcs = ["//runtime:libacc.so.1"],
    outs = ["lib/libacc.so.1"],
    cmd = "cp $< $@",
)

acc_program_test(
    name = "mpi_halo_bound_test",
    data = [
        ":library",
        "//tools/installed/accrun",
    ],
    devices = ["emulated"],
    env = {"LIBACC_PREFIX": package_name()},
    expect_output = [
        "^rank 0 has device 0$",
        "^rank 1 has device 1$",
        CHECKSUM % 2,
    ],
    fast_paths = ["on"],
    launcher = MPIRUN + [
        "2",
        "$(rootpath //tools/installed/accrun)",
        "--bind",
        "--emulated-devices=2",
    ],
    program = "mpi_halo",
    tags = ["nosan"],
    ways = ["linked"],
)
