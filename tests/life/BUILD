# Calls before and after main, exit, fork, dlopen and dlclose.

load("//tools/build:programs.bzl", "acc_program", "acc_program_test")

HEADERS = [
    "counter.h",
    "//tests/support",
]

WITHOUT_GPU = [
    "emulated",
    "stand_in",
]

acc_program(
    name = "outside_main",
    srcs = ["outside_main.cpp"] + HEADERS,
)

acc_program_test(
    name = "outside_main_test",
    devices = WITHOUT_GPU,
    expect_output = ["^first, constructor, main, destructor, atexit, last, done$"],
    fast_paths = ["on"],
    program = ":outside_main",
)

# The real driver shuts down before the last destructors run.
acc_program_test(
    name = "outside_main_gpu_test",
    devices = ["gpu"],
    expect_failure = True,
    expect_output = ["^first, constructor, main, destructor, atexit, libacc: error: .* already shut down"],
    fast_paths = ["on"],
    program = ":outside_main",
    ways = [
        "linked",
        "preloaded",
    ],
)

acc_program_test(
    name = "first_call_in_a_destructor_test",
    args = ["late"],
    devices = WITHOUT_GPU,
    expect_output = ["^last, done$"],
    fast_paths = ["on"],
    program = ":outside_main",
)

acc_program(
    name = "endings",
    srcs = ["endings.c"] + HEADERS,
)

acc_program_test(
    name = "endings_test",
    devices = WITHOUT_GPU,
    program = ":endings",
    tags = ["threads"],
    ways = [
        "linked",
        "preloaded",
    ],
)

acc_program_test(
    name = "exit_in_a_kernel_test",
    args = ["kernels"],
    devices = ["emulated"],
    env = {"LIBACC_EMULATED_DEVICES": "2"},
    program = ":endings",
    tags = ["threads"],
    ways = ["linked"],
)

acc_program(
    name = "stop",
    srcs = ["stop.f90"],
    offload = False,
)

acc_program_test(
    name = "stop_test",
    devices = ["emulated"],
    expect_failure = True,
    expect_output = [
        "before the kernel",
        "STOP 3",
    ],
    program = ":stop",
    reject_output = [
        "after the kernel",
        "libacc",
    ],
)

acc_program(
    name = "library",
    srcs = ["library.c"] + HEADERS,
    shared = True,
)

acc_program(
    name = "host_only_library",
    srcs = ["library.c"] + HEADERS,
    copts = ["-DKEEPS_ITS_GLOBALS"],
    offload = False,
    shared = True,
)

acc_program(
    name = "loader",
    srcs = ["loader.c"] + HEADERS,
    copts = ["-DUSES_OPENACC"],
)

acc_program(
    name = "plain_loader",
    srcs = ["loader.c"] + HEADERS,
    copts = ["-fno-openacc"],
    offload = False,
)

# By test: the loader, the library, the rounds, and the devices.
LOADS = {
    "dlclose": (
        ":loader",
        ":library",
        3,
        WITHOUT_GPU + ["gpu"],
    ),
    "dlclose_without_device_code": (
        ":loader",
        ":host_only_library",
        3,
        ["emulated"],
    ),
    "dlclose_leaks": (":loader", ":library", 400, WITHOUT_GPU),
    "dlclose_linked_with_libgomp": (":loader", ":library.gomp", 3, WITHOUT_GPU),
    "libacc_arrives_late": (
        ":plain_loader",
        ":library",
        3,
        WITHOUT_GPU + ["gpu"],
    ),
}

[acc_program_test(
    name = name + "_test",
    args = [
        str(rounds),
        "$(rootpath %s)" % library,
    ],
    data = [library],
    devices = devices,
    # Each time that libgomp is loaded, it leaks its copy of ACC_DEVICE_TYPE.
    env = {"LSAN_OPTIONS": "detect_leaks=0"} if library == ":library.gomp" else {},
    fast_paths = ["on"],
    program = loader,
    ways = ["linked"] + (["preloaded"] if rounds == 3 and loader == ":loader" else []),
) for name, (loader, library, rounds, devices) in LOADS.items()]

acc_program(
    name = "busy_loader",
    srcs = ["busy_loader.c"] + HEADERS,
)

[acc_program_test(
    name = "dlclose_beside_kernels_%s_test" % library,
    args = ["$(rootpath :%s)" % library],
    data = [library],
    devices = ["emulated"],
    fast_paths = ["on"],
    program = ":busy_loader",
    tags = ["threads"],
    ways = ["linked"],
) for library in [
    "library",
    "host_only_library",
]]

acc_program_test(
    name = "dlopen_of_libacc_test",
    args = [
        "1",
        "$(rootpath :library)",
        "libacc_first",
    ],
    data = [":library"],
    devices = WITHOUT_GPU,
    fast_paths = ["on"],
    program = ":plain_loader",
    ways = ["linked"],
)
