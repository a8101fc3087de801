# OpenACC that stock GCC refuses or gets wrong, and the wrappers take. A new
# source here becomes a test.

load("//tests/facts:programs.bzl", "wrapped_programs")

_CANNOT_ALLOCATE = {
    "devices": ["emulated"],
    "expect_failure": True,
    "expect_output": ["line 7: an assignment in a compute construct cannot allocate its left side"],
    "ways": ["linked"],
}

wrapped_programs(
    flags = {
        "dead_locals.f90": ["-fstack-arrays"],
        "hardened.c": [
            "-fPIC",
            "-fno-semantic-interposition",
            "-fstack-protector-all",
            "-fstack-clash-protection",
            "-fcf-protection",
            "-D_FORTIFY_SOURCE=2",
        ],
        "library_results.F90": ["-fno-frontend-optimize"],
        "matrix_product.F90": ["-fno-frontend-optimize"],
        "nvidia_flags.c": [
            "-acc",
            "-Minfo=accel",
            "-gpu=cc80",
        ],
        "openmp_regions.f90": [
            "-fopenmp",
            "-std=legacy",
        ],
        "openmp_threads.c": ["-fopenmp"],
        "routine_automatic.f90": ["-Ofast"],
        "stack_arrays.F90": ["-Ofast"],
        "unoptimized.cpp": [
            "-O0",
            "-fPIC",
            "-D_GLIBCXX_ASSERTIONS",
        ],
        "unoptimized_class.F90": ["-O0"],
    },
    partners = {"foreign_constant.f90": ["foreign_constant_user.f"]},
    tags = ["nosan"],
    tests = {
        # The checker reports these.
        "dead_locals.f90": {"ways": ["linked"]},
        "dead_vlas.c": {"ways": ["linked"]},
        "other_shape.f90": _CANNOT_ALLOCATE,
        "other_shape_product.f90": _CANNOT_ALLOCATE,
        "other_shape_serial.f90": _CANNOT_ALLOCATE,
        "printing.f90": {"expect_output": [r"hal +-7 +5000000000 +T +1\.50* +\(2\.250*,-0\.50*\)"]},
        # The stand-in does not keep the lanes of a warp together.
        "private_data.f90": {"devices": [
            "emulated",
            "gpu",
        ]},
    },
)
