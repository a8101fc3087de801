"""Writes openacc.f90 or openacc_lib.h, which declare the same routines.

Usage: write_fortran_interface.py module|include

Both hold interfaces only, so a program links no Fortran code of libacc's. Each
interface binds to a C routine of openacc.h or to one in runtime/fortran.

They are spelled out one by one because gfortran 12 miscompiles every call of a
`procedure(interface)` but the first.

GCC's interfaces take (data_arg, bytes) by address, unchecked. That admits any type, but
gfortran then passes a temporary for whatever it thinks has gaps. A generic can't have both
forms, so these keep the descriptor, and acc-gfortran falls back on GCC's interfaces.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from string import ascii_lowercase

CONSTANTS = {
    "acc_device_kind": 4,
    "acc_device_current": -1,
    "acc_device_none": 0,
    "acc_device_default": 1,
    "acc_device_host": 2,
    "acc_device_not_host": 4,
    "acc_device_nvidia": 5,
    "acc_device_radeon": 8,
    "acc_device_emulated": 16,
    "acc_device_property_kind": 4,
    "acc_device_property": 4,
    "acc_property_memory": 1,
    "acc_property_free_memory": 2,
    "acc_property_shared_memory_support": 3,
    "acc_property_name": 0x10001,
    "acc_property_vendor": 0x10002,
    "acc_property_driver": 0x10003,
    "acc_handle_kind": 4,
    "acc_async_noval": -1,
    "acc_async_sync": -2,
    "acc_async_default": -3,
    "openacc_version": 201711,  # GCC's value of _OPENACC.
}

INT = "integer(c_int), value"
INT_REFERENCE = "integer(c_int), intent(in)"
LONG = "integer(c_int64_t), value"
LOGICAL = "logical(4)"
ADDRESS = "type(c_ptr), value"
# With bind(c), gfortran describes this argument as it lies in memory: it makes no temporary.
DATA = "type(*), dimension(..), target"
BYTES = "bytes"  # Stands for a 4-byte and an 8-byte integer.
# NVIDIA's names. Here a device address is an ordinary C pointer.
DEVICE_POINTERS = (
    "use, intrinsic :: iso_c_binding, only: c_devptr => c_ptr, c_null_devptr => c_null_ptr"
)
MAX_POINTER_RANK = 7
FIXED_FORM_WIDTH = 72


@dataclass(frozen=True)
class Procedure:
    generic: str  # The name that programs call.
    name: str
    arguments: dict[str, str]
    result: str | None = None
    bind_c: bool = True


def from_c(name: str, result: str | None = None, /, **arguments: str) -> list[Procedure]:
    """Declares a routine that Fortran can call as it stands in openacc.h."""
    return [Procedure(f"acc_{name}", f"acc_{name}", arguments, result)]


def from_libgomp(name: str, result: str | None = None, /, **arguments: str) -> list[Procedure]:
    """Declares a routine under the symbol that GCC's module gives it."""
    return [Procedure(f"acc_{name}", f"acc_{name}_h", arguments, result, bind_c=False)]


def decoded(name: str, result: str | None = None, /, **arguments: str) -> list[Procedure]:
    """Declares a routine whose arguments an accx_f_* function decodes."""
    bind_c = result != LOGICAL  # The standard lets bind(c) return no default logical.
    if "bytes" not in arguments:
        return [Procedure(f"acc_{name}", f"accx_f_{name}", arguments, result, bind_c)]
    return [
        Procedure(
            f"acc_{name}",
            f"accx_f_{name}_{bits}",
            {**arguments, "bytes": f"integer(c_int{bits}_t), value"},
            result,
            bind_c,
        )
        for bits in (32, 64)
    ]


def widened(procedures: list[Procedure], *names: str) -> list[Procedure]:
    """Adds a form for -fdefault-integer-8, which widens these arguments in GCC's include file."""
    (narrow,) = procedures
    name = narrow.generic.replace("acc_", "accx_f_", 1) + "_64"
    arguments = narrow.arguments | dict.fromkeys(names, LONG)
    return [narrow, replace(narrow, name=name, arguments=arguments)]


def numbered(procedures: list[Procedure]) -> list[Procedure]:
    """Adds the forms for -fdefault-integer-8 of a routine that takes a device's number.

    The specification keeps a queue at 4 bytes, but a literal one has 8.
    """
    last = procedures[-1]
    name = last.generic.replace("acc_", "accx_f_", 1)
    numbers = [each for each in last.arguments if each.startswith(("dev_num", "count"))]
    queues = [
        each
        for each, declaration in last.arguments.items()
        if each.startswith(("wait_arg", "async_arg")) and declaration == INT
    ]
    forms = {"_n64": numbers} | ({"_q64": numbers + queues} if queues else {})
    return procedures + [
        replace(last, name=name + suffix, arguments=last.arguments | dict.fromkeys(wide, LONG))
        for suffix, wide in forms.items()
    ]


def on_data(name: str, result: str | None = None, /, **tail: str) -> list[Procedure]:
    """Declares the forms (data_arg) and (data_arg, bytes)."""
    whole = decoded(name, result, data_arg=DATA, **tail)
    return whole + decoded(name, result, data_arg=DATA, bytes=BYTES, **tail)


def is_present() -> list[Procedure]:
    """Declares acc_is_present.

    Its default logical rules out bind(c), so gfortran may describe a copy of the argument.
    """
    return [*on_data("is_present", LOGICAL), marked_present()]


def marked_present() -> Procedure:
    """Declares what acc-gfortran makes of acc_is_present, and the plugin replaces.

    It takes a marker's number and operands. Three arguments tell it from the other forms.
    """
    required = dict.fromkeys(ascii_lowercase[:3], "integer(c_int64_t), intent(in)")
    optional = dict.fromkeys(ascii_lowercase[3:16], "integer(c_int64_t), intent(in), optional")
    name = "accx_f_marked_present"
    return Procedure("acc_is_present", name, required | optional, LOGICAL, bind_c=False)


def on_pointer(name: str, /, **tail: str) -> list[Procedure]:
    """Declares an attach or detach.

    Only an assumed-shape argument without bind(c) receives the pointer's own descriptor
    rather than a copy, so each rank needs an interface. Even that may be a temporary's, so
    acc-gfortran turns these calls into directives.
    """
    arrays = [
        Procedure(
            f"acc_{name}",
            f"accx_f_{name}_{rank}d",
            {"ptr_addr": f"type(*), dimension({','.join(':' * rank)}), target", **tail},
            bind_c=False,
        )
        for rank in range(1, MAX_POINTER_RANK + 1)
    ]
    return from_c(name, ptr_addr="type(c_ptr), intent(in)", **tail) + arrays


def device_routines() -> list[list[Procedure]]:
    device = {"dev_num": INT, "dev_type": INT}
    return [
        from_c("get_num_devices", "integer(c_int)", dev_type=INT),
        from_c("set_device_type", dev_type=INT),
        from_c("get_device_type", "integer(c_int)"),
        widened(from_c("set_device_num", **device), "dev_num"),
        from_c("get_device_num", "integer(c_int)", dev_type=INT),
        widened(from_c("get_property", "integer(c_size_t)", **device, property=INT), "dev_num"),
        widened(
            from_libgomp("get_property_string", **device, property=INT, string="character(*)"),
            "dev_num",
        ),
        from_c("init", dev_type=INT),
        numbered(from_c("init_device", **device)),
        from_c("shutdown", dev_type=INT),
        numbered(from_c("shutdown_device", **device)),
        # GCC's library for the device has this symbol too.
        from_libgomp("on_device", LOGICAL, dev_type=INT_REFERENCE),
        from_c("present_dump"),
    ]


def queue_routines() -> list[list[Procedure]]:
    queues = {"count": INT, "wait_arg": "integer(c_int), dimension(*)"}
    return [
        widened(from_libgomp("async_test", LOGICAL, wait_arg=INT_REFERENCE), "wait_arg"),
        from_libgomp("async_test_all", LOGICAL),
        numbered(decoded("async_test_device", LOGICAL, wait_arg=INT, dev_num=INT)),
        numbered(decoded("async_test_all_device", LOGICAL, dev_num=INT)),
        widened(from_c("wait", wait_arg=INT), "wait_arg"),
        numbered(from_c("wait_device", wait_arg=INT, dev_num=INT)),
        widened(from_c("wait_async", wait_arg=INT, async_arg=INT), "wait_arg", "async_arg"),
        numbered(from_c("wait_device_async", wait_arg=INT, async_arg=INT, dev_num=INT)),
        from_c("wait_all"),
        numbered(from_c("wait_all_device", dev_num=INT)),
        widened(from_c("wait_all_async", async_arg=INT), "async_arg"),
        numbered(from_c("wait_all_device_async", async_arg=INT, dev_num=INT)),
        numbered(decoded("wait_any", "integer(c_int)", **queues)),
        numbered(decoded("wait_any_device", "integer(c_int)", **queues, dev_num=INT)),
        widened(from_c("async_wait", wait_arg=INT), "wait_arg"),
        from_c("async_wait_all"),
        from_c("get_default_async", "integer(c_int)"),
        from_c("set_default_async", async_arg=INT),
        from_c("get_current_cuda_device", "type(c_ptr)"),
        from_c("get_current_cuda_context", "type(c_ptr)"),
        from_c("get_cuda_stream", "type(c_ptr)", async_arg=INT),
        from_c("set_cuda_stream", "integer(c_int)", async_arg=INT, stream=ADDRESS),
    ]


def data_routines() -> list[list[Procedure]]:
    routines = [
        is_present(),
        decoded("map_data", data_arg=DATA, data_dev=ADDRESS, bytes=BYTES),
        decoded("unmap_data", data_arg=DATA),
        decoded("deviceptr", "type(c_ptr)", data_arg=DATA),
        from_c("hostptr", "type(c_ptr)", data_dev=ADDRESS),
        decoded("malloc", "type(c_ptr)", bytes=BYTES),
        from_c("free", data_dev=ADDRESS),
    ]
    for name in ("pcopyin", "present_or_copyin", "pcreate", "present_or_create"):
        routines.append(on_data(name))
    entries = ("copyin", "create", "update_device", "update_self")
    for name in (*entries, "copyout", "copyout_finalize", "delete", "delete_finalize"):
        routines += [on_data(name), on_data(f"{name}_async", async_arg=INT)]
    for name in ("attach", "detach", "detach_finalize"):
        routines += [on_pointer(name), on_pointer(f"{name}_async", async_arg=INT)]
    return routines


def copy_routines() -> list[list[Procedure]]:
    routines = []
    for name, ends in {
        "memcpy_to_device": {"data_dev_dest": ADDRESS, "data_host_src": DATA},
        "memcpy_from_device": {"data_host_dest": DATA, "data_dev_src": ADDRESS},
        "memcpy_device": {"data_dev_dest": ADDRESS, "data_dev_src": ADDRESS},
    }.items():
        routines += [
            decoded(name, **ends, bytes=BYTES),
            decoded(f"{name}_async", **ends, bytes=BYTES, async_arg=INT),
        ]
    d2d = {"data_arg_dest": DATA, "data_arg_src": DATA, "bytes": BYTES}
    d2d |= {"dev_num_dest": INT, "dev_num_src": INT}
    routines += [
        numbered(decoded("memcpy_d2d", **d2d)),
        numbered(decoded("memcpy_d2d_async", **d2d, async_arg_src=INT)),
    ]
    return routines


def heading(procedure: Procedure) -> str:
    kind = "function" if procedure.result else "subroutine"
    suffix = " bind(c)" if procedure.bind_c else ""
    return f"{kind} {procedure.name}({','.join(procedure.arguments)}){suffix}"


def body(procedure: Procedure) -> list[str]:
    names = dict(procedure.arguments)
    if procedure.result:
        names[procedure.name] = procedure.result
    lines = [f"{declaration} :: {name}" for name, declaration in names.items()]
    if any("(c_" in line for line in lines):
        lines.insert(0, "use, intrinsic :: iso_c_binding")
    end = "end function" if procedure.result else "end subroutine"
    return [heading(procedure), *(f"  {line}" for line in lines), end]


def for_include_file(procedure: Procedure) -> Procedure:
    """Adapts an interface to any source form and line length."""
    # No continuation line is valid at every line length.
    if len(heading(procedure)) > FIXED_FORM_WIDTH - 8:
        procedure = replace(
            procedure, arguments=dict(zip(ascii_lowercase, procedure.arguments.values()))
        )
    return procedure


def interfaces(routines: list[list[Procedure]]) -> list[str]:
    lines = []
    for procedures in routines:
        lines += ["", f"interface {procedures[0].generic}"]
        lines += [f"  {line}" for procedure in procedures for line in body(procedure)]
        lines.append("end interface")
    return lines


def main() -> None:
    routines = device_routines() + queue_routines() + data_routines() + copy_routines()
    constants = [f"integer(4), parameter :: {name} = {value}" for name, value in CONSTANTS.items()]
    print("! The OpenACC runtime library. Written by write_fortran_interface.py.")
    if sys.argv[1] == "include":
        routines = [[for_include_file(procedure) for procedure in each] for each in routines]
        lines = [f"      {line}" for line in constants + interfaces(routines)]
    else:
        routines.append([Procedure("c_devloc", "accx_f_devloc", {"x": DATA}, "type(c_ptr)")])
        lines = [
            "module openacc_kinds",
            *(f"  {line}" for line in ["implicit none", *constants]),
            "end module",
            "",
            "module openacc",
            *(f"  {line}" for line in ["use openacc_kinds", DEVICE_POINTERS, "implicit none"]),
            *(f"  {line}" for line in interfaces(routines)),
            "end module",
        ]
    print("\n".join(line.rstrip() for line in lines))


if __name__ == "__main__":
    main()
