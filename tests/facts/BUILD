# Valid programs whose result is right only if the runtime is told each clause's
# facts. A new source here becomes a test.

load(":programs.bzl", "wrapped_programs")

wrapped_programs(
    flags = {
        "declare_local_dispatch.c": ["-O0"],
        "declare_update_std_f2003.f90": ["-std=f2003"],
        "reference_member.cpp": ["-O0"],
        "wrapper_dec_include.f90": ["-fdec-include"],
        "wrapper_fpack_struct.c": ["-fpack-struct"],
        "wrapper_integer_4_integer_8.f90": ["-finteger-4-integer-8"],
    },
    partners = {
        "aimed_on_device.F90": ["aimed_on_device_routine.f"],
        "declare_common.F90": ["declare_common_routine.f"],
    },
    tests = {
        "big_num_gangs.c": {"devices": [
            "emulated",
            "gpu",
        ]},
        "errors.c": {"ways": ["linked"]},
        "inner_reduction.c": {"devices": [
            "emulated",
            "gpu",
        ]},
        "pinned_firstprivate.c": {"devices": ["gpu"]},
        "update_clamped.f90": {
            "expect_failure": True,
            "expect_output": [r"update_clamped.f90:11 .*only partly present"],
        },
    },
)
