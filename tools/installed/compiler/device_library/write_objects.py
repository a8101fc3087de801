"""Writes the GPU's versions of host library functions that kernels call and GCC's libraries lack.

Usage: write_objects.py FOLDER

A link takes an object from the archive only for a symbol that nothing else defines. The objects
are PTX, since no compiler for the GPU reads source text.
"""

from __future__ import annotations

import sys
from pathlib import Path

WORD, INT = "u64", "u32"
IMPORTS = {
    "vprintf": (INT, [WORD, WORD]),
    "malloc": (WORD, [WORD]),
    "free": (None, [WORD]),
    "memcpy": (WORD, [WORD, WORD, WORD]),
    "memmove": (WORD, [WORD, WORD, WORD]),
    "memset": (WORD, [WORD, INT, WORD]),
}
LONGEST_STRING = 255


def signature(name: str, result: str | None, parameters: list[str]) -> str:
    inputs = ", ".join(f".param .{kind} %in_ar{i}" for i, kind in enumerate(parameters))
    output = f"(.param .{result} %value_out) " if result else ""
    return f".func {output}{name}" + (f" ({inputs})" if inputs else "")


def call(name: str, *arguments: str) -> str:
    """Calls one of IMPORTS. Only malloc's result is kept, in %word."""
    result, parameters = IMPORTS[name]
    lines = [f".param .{result} %value_in;"] if result else []
    for i, (kind, argument) in enumerate(zip(parameters, arguments, strict=True)):
        lines += [f".param .{kind} %out_arg{i};", f"st.param.{kind} [%out_arg{i}],{argument};"]
    passed = ",".join(f"%out_arg{i}" for i in range(len(arguments)))
    lines.append(f"call {'(%value_in),' if result else ''}{name},({passed});")
    if name == "malloc":
        lines.append("ld.param.u64 %word,[%value_in];")
    return "\n".join(["{", *lines, "}"])


class Object:
    """The comments in its text are the symbol table that GCC's linker reads."""

    def __init__(self) -> None:
        self.strings: dict[str, str] = {}
        self.functions: list[str] = []

    def printf(self, text: str, *values: tuple[str, str]) -> str:
        """Each value is a type and a register, and takes eight bytes."""
        name = self.strings.setdefault(text, f"$text{len(self.strings)}")
        stores = [f"st.{kind} [%list+{8 * i}],{value};" for i, (kind, value) in enumerate(values)]
        address = f"cvta.const.u64 %format,{name};"
        return "\n".join([*stores, address, call("vprintf", "%format", "%list")])

    def fail(self, text: str, *values: tuple[str, str]) -> str:
        return self.printf(text + "\n", *values) + "\ntrap;"

    def define(
        self, name: str, parameters: list[str], *body: str, result: str | None = None
    ) -> None:
        """The parameters arrive in %a0, %a1 and so on."""
        lines = [
            f"// BEGIN GLOBAL FUNCTION DEF: {name}",
            ".weak " + signature(name, result, parameters),
            "{",
            ".local .align 8 .b8 %list_ar[32];",
            *(f".reg .u64 %{register};" for register in ("list", "format", "word", "from", "to")),
            ".reg .u32 %int;\n.reg .f32 %float;\n.reg .f64 %re;\n.reg .f64 %im;\n.reg .pred %p;",
            "cvta.local.u64 %list,%list_ar;",
        ]
        for i, kind in enumerate(parameters):
            lines += [f".reg .{kind} %a{i};", f"ld.param.{kind} %a{i},[%in_ar{i}];"]
        self.functions += [*lines, *body, "ret;", "}"]

    def text(self) -> str:
        lines = ["// BEGIN PREAMBLE", ".version 6.0", ".target sm_30", ".address_size 64"]
        lines.append("// END PREAMBLE")
        for name, (result, parameters) in IMPORTS.items():
            if any(f"{name},(" in line for line in self.functions):
                lines.append(f"// BEGIN GLOBAL FUNCTION DECL: {name}")
                lines.append(f".extern {signature(name, result, parameters)};")
        for text, name in self.strings.items():
            data = text.encode() + b"\0"
            lines.append(f"// BEGIN VAR DEF: {name}")
            lines.append(f".const .align 1 .u8 {name}[{len(data)}] = {{{str(list(data))[1:-1]}}};")
        return "\n".join([*lines, *self.functions, ""])


def glibc() -> Object:
    code = Object()
    code.define(
        "__assert_fail",
        [WORD, WORD, INT, WORD],
        code.fail(
            "%s:%u: %s: Assertion `%s' failed.",
            *[(WORD, "%a1"), (INT, "%a2"), (WORD, "%a3"), (WORD, "%a0")],
        ),
    )
    return code


def fortified() -> Object:
    """What glibc's headers call under _FORTIFY_SOURCE."""
    code = Object()
    code.define(
        "__printf_chk",
        [INT, WORD, WORD],
        call("vprintf", "%a1", "%a2"),
        "mov.u32 %int,0;\nst.param.u32 [%value_out],%int;",
        result=INT,
    )
    for name in ["memcpy", "memmove", "memset"]:
        code.define(
            f"__{name}_chk",
            [*IMPORTS[name][1], WORD],  # The last is the room at the destination.
            "setp.le.u64 %p,%a2,%a3;\n@%p bra $fits;",
            code.fail(f"libacc: {name} in a kernel overflows its destination"),
            "$fits:",
            call(name, "%a0", "%a1", "%a2"),
            "st.param.u64 [%value_out],%a0;",
            result=WORD,
        )
    return code


def cxx() -> Object:
    code = Object()
    for new in ["_Znwm", "_Znam"]:
        code.define(
            new,
            [WORD],
            "max.u64 %a0,%a0,1;",
            call("malloc", "%a0"),
            "setp.ne.u64 %p,%word,0;\n@%p bra $done;",
            code.fail("libacc: `new` has no room on the GPU's heap; raise LIBACC_HEAP_SIZE"),
            "$done:\nst.param.u64 [%value_out],%word;",
            result=WORD,
        )
    for delete in ["_ZdlPv", "_ZdaPv"]:
        code.define(delete, [WORD], call("free", "%a0"))
        code.define(delete + "m", [WORD, WORD], call("free", "%a0"))

    code.define(
        "_ZSt21__glibcxx_assert_failPKciS0_S0_",  # Under _GLIBCXX_ASSERTIONS.
        [WORD, INT, WORD, WORD],
        code.fail(
            "%s:%u: %s: Assertion '%s' failed.",
            *[(WORD, "%a0"), (INT, "%a1"), (WORD, "%a2"), (WORD, "%a3")],
        ),
    )

    # What the standard library's inline code throws. The name is mangled with its parameters.
    for name, parameters in {
        "bad_alloc": "v",
        "bad_array_new_length": "v",
        "bad_function_call": "v",
        "length_error": "PKc",
        "logic_error": "PKc",
        "out_of_range": "PKc",
        "out_of_range_fmt": "PKcz",
    }.items():
        code.define(
            f"_ZSt{len('__throw_' + name)}__throw_{name}{parameters}",
            {"v": [], "PKc": [WORD], "PKcz": [WORD, WORD]}[parameters],
            code.fail(f"libacc: a kernel threw std::{name.removesuffix('_fmt')}"),
        )
    code.define(
        "__cxa_throw_bad_array_new_length",
        [],
        code.fail("libacc: a kernel threw std::bad_array_new_length"),
        result=WORD,  # As g++ declares it. The driver refuses a prototype that differs.
    )
    return code


def load_real(register: str, index: int) -> str:
    """Loads the real at %a1, or the one after it. %a2 is their kind."""
    return f"""setp.eq.u32 %p,%a2,4;
@%p ld.f32 %float,[%a1+{4 * index}];
@%p cvt.f64.f32 {register},%float;
@!%p ld.f64 {register},[%a1+{8 * index}];"""


def fortran_output() -> Object:
    """PRINT and WRITE, which libgfortran has on the GPU from release 13 on."""
    code = Object()
    code.define(
        "_gfortran_st_write",
        [WORD],
        "ld.u32 %int,[%a0+4];",  # The unit.
        "setp.eq.u32 %p,%int,6;\n@%p bra $done;\nsetp.eq.u32 %p,%int,0;\n@%p bra $done;",
        code.fail("libacc: a kernel can write only to the units *, 6 and 0"),
        "$done:",
    )
    code.define("_gfortran_st_write_done", [WORD], code.printf("\n"))

    def transfer(kind: str, parameters: list[str], *body: str) -> None:
        code.define(f"_gfortran_transfer_{kind}_write", [WORD, WORD, *parameters], *body)

    load_integer = "\n".join(
        f"setp.eq.u32 %p,%a2,{size};\n@%p ld.s{8 * size} %word,[%a1];" for size in (1, 2, 4, 8)
    )
    transfer("integer", [INT], load_integer, code.printf(" %lld", (WORD, "%word")))
    transfer(
        "logical",
        [INT],
        "ld.u8 %int,[%a1];\nsetp.ne.u32 %p,%int,0;",
        f"selp.u32 %int,{ord('T')},{ord('F')},%p;",
        code.printf(" %c", (INT, "%int")),
    )
    transfer("real", [INT], load_real("%re", 0), code.printf(" %.17g", ("f64", "%re")))
    transfer(
        "complex",
        [INT],
        load_real("%re", 0),
        load_real("%im", 1),
        code.printf(" (%.17g,%.17g)", ("f64", "%re"), ("f64", "%im")),
    )
    transfer(
        "character",
        [WORD],
        f""".local .align 8 .b8 %copy_ar[{LONGEST_STRING + 1}];
cvta.local.u64 %word,%copy_ar;
mov.u64 %to,%word;
min.u64 %a2,%a2,{LONGEST_STRING};
add.u64 %from,%a1,%a2;
$next:
setp.eq.u64 %p,%a1,%from;
@%p bra $done;
ld.u8 %int,[%a1];
st.u8 [%to],%int;
add.u64 %a1,%a1,1;
add.u64 %to,%to,1;
bra $next;
$done:
mov.u32 %int,0;
st.u8 [%to],%int;""",
        code.printf(" %s", (WORD, "%word")),
    )
    transfer("array", [INT, WORD], code.printf(" <array>"))
    return code


def fortran_ieee() -> Object:
    """A procedure that sees an IEEE module saves the flags and modes. A GPU has none."""
    code = Object()
    code.define("_gfortran_ieee_procedure_entry", [WORD])
    code.define("_gfortran_ieee_procedure_exit", [WORD])
    return code


if __name__ == "__main__":
    for write in (glibc, fortified, cxx, fortran_output, fortran_ieee):
        Path(sys.argv[1], write.__name__ + ".o").write_text(write().text())
