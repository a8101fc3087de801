# Valid programs whose result is right only if the runtime is told each clause's
# facts. A new source here becomes a test.

load(":programs.bzl", "wrapped_programs")

wrapped_programs(
    devices = {
        "big_num_gangs.c": [
            "emulated",
            "gpu",
        ],
        "inner_reduction.c": [
            "emulated",
            "gpu",
        ],
        "pinned_firstprivate.c": ["gpu"],
    },
    flags = {
        "declare_local_dispatch.c": ["-O0"],
        "declare_update_std_f2003.f90": ["-std=f2003"],
        "reference_member.cpp": ["-O0"],
        "wrapper_dec_include.f90": ["-fdec-include"],
        "wrapper_fpack_struct.c": ["-fpack-struct"],
        "wrapper_integer_4_integer_8.f90": ["-finteger-4-integer-8"],
    },
)
