# The Fortran API, through libacc's module, its include file and GCC's module.

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

[
    (
        acc_program(
            name = name,
            srcs = [
                source,
                "//tests/support",
            ],
            copts = copts,
            libacc_headers = name != "gcc_module",
            offload = source == "api.F90",
        ),
        acc_program_test(
            name = name + "_test",
            program = name,
        ),
    )
    for name, source, copts in [
        (
            "default_integer_8",
            "default_integer_8.f",
            ["-fdefault-integer-8"],
        ),
        ("extensions", "extensions.f90", []),
        (
            "fixed_form_include",
            "fixed_form_include.f",
            [
                "-ffixed-line-length-132",
                "-Wall",
                "-Wno-unused-parameter",
                "-Werror",
            ],
        ),
        ("gcc_module", "api.F90", []),
        (
            "include_file",
            "api.F90",
            [
                "-DLIBACC",
                "-DINCLUDE_FILE",
            ],
        ),
        (
            "libacc_module",
            "api.F90",
            [
                "-DLIBACC",
                "-std=f2018",
            ],
        ),
    ]
]

acc_program(
    name = "misuse",
    srcs = ["misuse.f90"],
    # Or the compiler merges calls from several lines.
    copts = ["-O0"],
    libacc_headers = True,
    offload = False,
)

[
    acc_program_test(
        name = mistake + "_test",
        args = [mistake],
        devices = ["emulated"],
        expect_failure = mistake not in [
            "assumed_size",
            "temporary",
        ],
        expect_output = message,
        fast_paths = ["on"],
        program = "misuse",
    )
    for mistake, message in {
        "absent": [
            r"acc_update_device at .*misuse\.f90:13",
            "not present",
        ],
        "assumed_size": [
            r"warning: acc_copyin at .*misuse\.f90:24",
            "assumed size",
        ],
        "gaps": [
            r"acc_copyin at .*misuse\.f90:10",
            "not contiguous.*dimension 2",
        ],
        "gaps_with_bytes": [
            r"acc_update_self at .*misuse\.f90:11",
            "not contiguous",
        ],
        "negative_bytes": [
            r"acc_create at .*misuse\.f90:12",
            "negative",
        ],
        "polymorphic": [
            r"acc_update_self at .*misuse\.f90:44",
            "polymorphic array",
        ],
        "slice": [
            r"accx_update_self at .*misuse\.f90:16",
            "dimension 1 .* leaves 1:4",
        ],
        "temporary": [
            r"warning: acc_attach at .*misuse\.f90:39",
            "temporary copy",
        ],
        "wide_queue": [
            r"acc_wait at .*misuse\.f90:18",
            "4294967296 does not fit",
        ],
    }.items()
]
