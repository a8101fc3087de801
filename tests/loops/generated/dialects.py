"""How C and Fortran spell the parts of a generated nest. generate.py says what they are."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

SCALARS = ["s", "top", "bits", "t", "last", "i", "j"]
Lines = list[str]


@dataclass(frozen=True)
class Range:
    first: str
    last: str
    step: int = 1


def indented(lines: Lines) -> Lines:
    return ["  " + line for line in lines]


class Dialect(ABC):
    """`style` says how the arrays a, b and c are declared."""

    STYLES: tuple[str, ...]
    ALIASING: tuple[str, ...]  # The styles in which they may overlap.
    EXIT: str
    CYCLE: str

    def __init__(self, style: str) -> None:
        self.style = style

    @abstractmethod
    def element(self, array: str, column: str, row: str) -> str: ...
    @abstractmethod
    def lookup(self, index: str) -> str: ...
    @abstractmethod
    def call(self, function: str, x: str, y: str) -> str: ...
    @abstractmethod
    def assign(self, target: str, value: str) -> str: ...
    @abstractmethod
    def branch(self, test: str, body: Lines) -> Lines: ...
    @abstractmethod
    def loop(self, index: str, values: Range, body: Lines) -> Lines: ...
    @abstractmethod
    def directive(self, text: str) -> str: ...
    @abstractmethod
    def construct(self, text: str, body: Lines) -> Lines: ...
    @abstractmethod
    def routine(self, name: str, body: Lines, results: list[str]) -> Lines: ...


class C(Dialect):
    STYLES = ("pointers", "pointers", "restrict", "rows", "members")
    ALIASING = ("pointers", "rows", "members")
    EXIT = "break;"
    CYCLE = "continue;"

    def element(self, array: str, column: str, row: str) -> str:
        if self.style == "rows":
            return f"{array}[{row} + 3][{column} + 3]"
        pointer = f"g.{array}" if self.style == "members" else array
        return f"{pointer}[({row} + 3) * w + {column} + 3]"

    def lookup(self, index: str) -> str:
        return f"map[{index}]"

    def call(self, function: str, x: str, y: str) -> str:
        if function == "max":
            return f"({x} > {y} ? {x} : {y})"
        return f"(({x}) {dict(iand='&', ior='|', ieor='^')[function]} ({y}))"

    def assign(self, target: str, value: str) -> str:
        return f"{target} = {value};"

    def branch(self, test: str, body: Lines) -> Lines:
        return [f"if ({test}) {{", *indented(body), "}"]

    def loop(self, index: str, values: Range, body: Lines) -> Lines:
        test = f"{index} {'<=' if values.step > 0 else '>='} {values.last}"
        step = {1: f"++{index}", -1: f"{index}--"}.get(values.step, f"{index} += {values.step}")
        return [f"for ({index} = {values.first}; {test}; {step}) {{", *indented(body), "}"]

    def directive(self, text: str) -> str:
        return f"#pragma acc {text}"

    def construct(self, text: str, body: Lines) -> Lines:
        return [self.directive(text), "{", *indented(body), "}"]

    def routine(self, name: str, body: Lines, results: list[str]) -> Lines:
        kind = "int *restrict " if self.style == "restrict" else "int *"
        prefix = "to_" if self.style in ("rows", "members") else ""
        start = ["int k, step, " + ", ".join(f"{x} = {k}" for k, x in enumerate(SCALARS)) + ";"]
        if self.style == "rows":
            start += [f"int (*{x})[w] = (int (*)[w])to_{x};" for x in "abc"]
        if self.style == "members":
            start += ["struct { int *a, *b, *c; } g = {to_a, to_b, to_c};"]
            body = self.construct("data copyin(g, g.a[:1], g.b[:1], g.c[:1])", body)
        end = [f"out[{SCALARS.index(x)}] = {x};" for x in results]
        arrays = ", ".join(kind + prefix + x for x in "abc")
        head = f"void {name}({arrays}, const int *map, int n, int m, int d, int w, int *out) {{"
        return [head, *indented(start + body + end), "}"]


class Fortran(Dialect):
    STYLES = ("explicit", "explicit", "pointers", "allocatable", "members")
    ALIASING = ("pointers",)
    EXIT = "exit"
    CYCLE = "cycle"

    def element(self, array: str, column: str, row: str) -> str:
        return f"{'g%' if self.style == 'members' else ''}{array}({column}, {row})"

    def lookup(self, index: str) -> str:
        return f"map({index})"

    def call(self, function: str, x: str, y: str) -> str:
        return f"{function}({x}, {y})"

    def assign(self, target: str, value: str) -> str:
        return f"{target} = {value}"

    def branch(self, test: str, body: Lines) -> Lines:
        return [f"if ({test}) then", *indented(body), "end if"]

    def loop(self, index: str, values: Range, body: Lines) -> Lines:
        step = "" if values.step == 1 else f", {values.step}"
        return [f"do {index} = {values.first}, {values.last}{step}", *indented(body), "end do"]

    def directive(self, text: str) -> str:
        return f"!$acc {text}"

    def construct(self, text: str, body: Lines) -> Lines:
        return [self.directive(text), *body, self.directive("end " + text.split()[0])]

    def routine(self, name: str, body: Lines, results: list[str]) -> Lines:
        shape = "(-3:w-4, -3:w-4)"
        prefix = "" if self.style == "explicit" else "to_"
        arrays = ", ".join(prefix + x for x in "abc")
        start = [
            "integer, value :: n, m, d, w",
            "integer :: map(0:w-1), out(0:6), k, step, " + ", ".join(SCALARS),
            f"integer, dimension{shape}{', target' * (self.style == 'pointers')} :: {arrays}",
        ]
        end = [f"out({SCALARS.index(x)}) = {x}" for x in results]
        if self.style == "pointers":
            start += ["integer, dimension(:, :), pointer :: a, b, c"]
            start += [f"{x} => to_{x}" for x in "abc"]
        elif self.style != "explicit":
            declaration = "integer, dimension(:, :), allocatable :: a, b, c"
            own = "g%" if self.style == "members" else ""
            start += (
                ["type grid", declaration, "end type", "type(grid) :: g"] if own else [declaration]
            )
            start += [f"allocate({own}{x}, source=to_{x})" for x in "abc"]
            if own:
                body = self.construct("data copy(g%a, g%b, g%c)", body)
            end += [f"to_{x} = {own}{x}" for x in "abc"]
            end += [self.directive(f"update device({arrays})")]
        start += [f"{x} = {k}" for k, x in enumerate(SCALARS)]
        head = f"subroutine {name}({arrays}, map, n, m, d, w, out) bind(c)"
        return [head, *indented(["implicit none", *start, *body, *end]), "end subroutine"]
