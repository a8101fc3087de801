# The rules of the data environment, on what GCC really emits. Each program has
# many named cases; give it a name to run that case alone.

load("@libacc_machine//:facts.bzl", "HAS_NVPTX")
load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

HEADERS = [
    "cases.h",
    "//tests/support",
]

C_PROGRAMS = [
    "arrays.c",
    "attach_counts.c",
    "classes.cpp",
    "declare.c",
    "lookalikes.c",
    "members.c",
    "owners.cpp",
    "plain_members.cpp",
    "pointers.c",
    "queues.c",
    "structs.c",
    "two_queues.c",
]

FORTRAN_PROGRAMS = [
    "attach.f90",
    "attach_forms.f90",
    "components.f90",
    "declared_types.f90",
    "derived_types.f90",
    "descriptors.f90",
    "extents.f90",
    "halos.f90",
    "module_data.f90",
    "module_scratch.f90",
    "polymorphic.f90",
    "threads.f90",
    "variables.f90",
]

PROGRAMS = {
    source.partition(".")[0]: (["cases.f90"] if source in FORTRAN_PROGRAMS else []) + [source]
    for source in C_PROGRAMS + FORTRAN_PROGRAMS
}

[acc_program(
    name = name,
    srcs = srcs + HEADERS,
    copts = ["-cpp"] if name == "attach_forms" else [],
    # These call routines that GCC's module lacks.
    libacc_headers = name in ("attach", "variables"),
    # GCC warns of every `serial` construct that it ignores its vector length.
    linkopts = ["-foffload-options=-w"],
    wrapper = name == "halos",
) for name, srcs in PROGRAMS.items()]

[acc_program_test(
    name = name + "_test",
    program = name,
    tags = ["threads"] if name in ("arrays", "owners", "threads") else [],
    ways = [
        "linked",
        "checked",
    ],
) for name in PROGRAMS]

[acc_program_test(
    name = "declare_second_name_%s_test" % level,
    args = ["global_gets_a_second_name"],
    devices = ["emulated"],
    env = {"LIBACC_STRICT": str(int(level == "error"))},
    expect_failure = level == "error",
    expect_output = ["^libacc: %s: acc_map_data at declare.c:.* already mapped" % level],
    fast_paths = ["on"],
    program = "declare",
    ways = ["linked"],
) for level in [
    "warning",
    "error",
]]

# The host's kernels also take a struct's address from a member's slot.
acc_program_test(
    name = "plain_members_on_host_test",
    devices = ["host"],
    fast_paths = ["on"],
    program = "plain_members",
    ways = ["linked"],
)

# Without an image, the globals are found in the program's file.
[acc_program(
    name = name + "_host_only",
    srcs = PROGRAMS[name] + HEADERS,
    offload = False,
) for name in [
    "declare",
    "module_data",
]]

[acc_program_test(
    name = name + "_test",
    devices = ["emulated"],
    program = name,
    ways = [
        "linked",
        "preloaded",
    ],
) for name in [
    "declare_host_only",
    "module_data_host_only",
]]

acc_program(
    name = "refusals",
    srcs = [
        "refusals.c",
        "//tests/support",
    ],
    offload = False,
)

acc_program_test(
    name = "refusals_test",
    devices = ["emulated"],
    program = "refusals",
    ways = ["linked"],
)

acc_program(
    name = "inferences",
    srcs = [
        "inferences.c",
        "//tests/support",
    ],
    linkopts = ["-foffload-options=-w"],
)

# The kernels' PTX settles some of the cases.
acc_program_test(
    name = "inferences_test",
    fast_paths = ["on"],
    program = "inferences",
    tags = [] if HAS_NVPTX else ["manual"],
    ways = ["linked"],
)

acc_program(
    name = "neglected",
    srcs = ["neglected.f90"],
    offload = False,
)

[acc_program_test(
    name = "neglected_by_%s_test" % clause,
    args = args,
    devices = ["emulated"],
    expect_failure = True,
    expect_output = [r"neglected.f90:19 .*taken it for absent\n.*acc-gfortran"],
    fast_paths = ["on"],
    program = "neglected",
    ways = ["linked"],
) for clause, args in {
    "create": [],
    "if_present": ["if_present"],
}.items()]

acc_program(
    name = "errors",
    srcs = [
        "cases.f90",
        "errors.f90",
    ],
    libacc_headers = True,
    offload = False,
)

ABSENT = r"data is not present(.|\n)*asked for: .*\(4000 bytes\)"

# The bytes that are asked for, and those that are present.
PARTLY = r"only partly present.*\n.*asked for: .*\(%d bytes\).*\n.*overlaps: .*\(%d bytes\)"

ERRORS = {
    "overrun_allocatable": PARTLY % (6000, 4000),
    "overrun_component": PARTLY % (8192, 4000),
    "overrun_fixed": PARTLY % (6000, 4000),
    "overrun_routine": PARTLY % (6000, 4000),
    "overrun_whole_allocatable": PARTLY % (40000, 4000),
    "present_missing": ABSENT,
    "present_missing_component": ABSENT,
    "present_too_large": PARTLY % (12000, 500),
    "stale_mapping": PARTLY % (12000, 4000),
}

[acc_program_test(
    name = "_".join([case] + form + ["test"]),
    args = [case] + form,
    devices = ["emulated"],
    expect_failure = True,
    expect_output = [message],
    fast_paths = ["on"],
    program = "errors",
) for case, message in ERRORS.items() for form in (
    [],
    ["queued"],
)]
