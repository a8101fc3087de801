# One faulty program for each finding of the checker. With the argument `fixed`
# it is its own corrected twin.

load("//tools/build:programs.bzl", "acc_program_test")
load(":findings.bzl", "finding")

finding(
    name = "never_released",
    expect = [
        r"advice \[never-released\]: enter data at never_released.c:6 .*: 1 mapping of 512 B",
        r"rho .* dynamic count 1",
    ],
)

finding(
    name = "freed_while_mapped",
    expect = [
        r"error \[freed-while-mapped\]: %s at freed_while_mapped.c:%d .*\n.* at freed_while_mapped.c:12 " % call
        for call in [
            ("free", 16),
            ("realloc", 17),
            ("munmap", 18),
        ]
    ] + ["check: 3 errors"],
    tags = ["nosan"],  # A sanitizer replaces `free` itself.
)

finding(
    name = "dead_local",
    expect = [
        r"error \[freed-while-mapped\]: leaving a scope .*in work.*: flux .* ends while it is mapped",
        r"mapped by enter data at \S*dead_local.c:5 ",
    ],
    wrapper = True,
)

finding(
    name = "skipped_copyout",
    expect = [
        r"advice \[skipped-copyout\]: exit data at skipped_copyout.c:13 .*rho",
        r"mapped by enter data at skipped_copyout.c:6 .* dynamic 1",
    ],
)

finding(
    name = "discarded_results",
    expect = [
        r"advice \[discarded-results\]: exit data at discarded_results.c:14 .*deletes rho",
        r"mapped by enter data at discarded_results.c:7 ",
    ],
)

finding(
    name = "unwritten_copyout",
    expect = [
        r"error \[unwritten-copyout\]: .* at unwritten_copyout.c:11 .*16 bytes .* rho .* offset 0",
        "check: 1 error,",
    ],
)

finding(
    name = "unattached_pointer",
    expect = [
        # A GPU that can reach host memory does not fault.
        r"\[unattached-pointer\]: .* at unattached_pointer.c:16 .*grid\+8",
        r"target was mapped by enter data at unattached_pointer.c:14 ",
        r"pointer was mapped by enter data at unattached_pointer.c:13 ",
    ],
)

acc_program_test(
    name = "followed_pointer_test",
    devices = [
        "emulated",
        "stand_in",
    ],
    expect_failure = True,
    expect_output = [r"error \[unattached-pointer\](.*\n)+  The kernel (faulted|wrote to the host)"],
    program = "unattached_pointer",
    ways = ["checked"],
)

finding(
    name = "unused_pointer",
    expect = [
        r"advice \[unattached-pointer\]: .* at unused_pointer.c:11 ",
        r"target was mapped by data at unused_pointer.c:10 ",
    ],
)

finding(
    name = "deleted_target",
    expect = [
        r"advice \[deleted-target\]: acc_delete at deleted_target.c:17 .*grid\+8",
        r"pointer was mapped by enter data at deleted_target.c:12 ",
    ],
)

finding(
    name = "never_awaited",
    expect = [
        r"error \[never-awaited\]: exit data at never_awaited.c:10 ",
        r"advice \[never-awaited\]: update at never_awaited.c:11 ",
    ],
)

finding(
    name = "unchanged_bytes",
    expect = [
        r"advice \[unchanged-upload\]: .* at unchanged_bytes.c:5 .*: 12 KiB of the 16 KiB in 4 transfers",
        r"advice \[unchanged-download\]: .* at unchanged_bytes.c:5 .*: 16 KiB of the 16 KiB",
        "such as all of table",
    ],
)
