# libacc in one process with libgomp's OpenMP.

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

OPENMP = [
    "-fno-openacc",
    "-fopenmp",
]

acc_program(
    name = "openmp",
    srcs = [
        "openmp.c",
        "team.c",
        "//tests/support",
    ],
    source_copts = {"team.c": OPENMP},
)

[acc_program(
    name = "target_" + language,
    srcs = ["target." + language],
    copts = OPENMP,
    linkopts = OPENMP,
    shared = True,
) for language in [
    "c",
    "f90",
]]

# TSan can't see libgomp's barriers.
acc_program_test(
    name = "host_threads_test",
    program = ":openmp",
)

LIBRARIES = [
    ":target_c.gomp",
    ":target_f90.gomp",
]

acc_program_test(
    name = "target_test",
    args = ["$(rootpath %s)" % library for library in LIBRARIES],
    data = LIBRARIES,
    fast_paths = ["on"],
    program = ":openmp",
)
