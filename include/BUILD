load("@rules_cc//cc:cc_library.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "headers",
    hdrs = glob(["*.h"]),
    includes = ["."],
)

genrule(
    name = "fortran_interface",
    srcs = ["write_fortran_interface.py"],
    outs = [
        "openacc.f90",
        "openacc_lib.h",
    ],
    cmd = "python3 $< module >$(location openacc.f90) && python3 $< include >$(location openacc_lib.h)",
)

genrule(
    name = "fortran_modules",
    srcs = [
        "openacc.f90",
        "accx.f90",
    ],
    outs = [
        "accx.mod",
        "openacc.mod",
        "openacc_kinds.mod",
    ],
    cmd = "gfortran -std=f2018 -Wall -Werror -fsyntax-only -J$(RULEDIR) $(SRCS)",
)

filegroup(
    name = "fortran",
    srcs = [
        "accx.f90",
        ":fortran_interface",
        ":fortran_modules",
    ],
)

# The headers as plain files, for installing.
filegroup(
    name = "header_files",
    srcs = glob(["*.h"]),
)
