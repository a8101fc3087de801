"""How C, C++ and Fortran spell the statements that the cases share."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    suffix: str
    compiler: str

    @property
    def is_fortran(self) -> bool:
        return self.compiler == "gfortran"

    def choose(self, c: str, fortran: str) -> str:
        return fortran if self.is_fortran else c

    def statement(self, text: str) -> str:
        return self.choose(f"{text};", text)

    def call(self, name: str, *arguments: object) -> str:
        text = f"{name}({', '.join(map(str, arguments))})"
        return self.choose(f"{text};", f"call {text}")

    def directive(self, text: str) -> str:
        return self.choose("#pragma acc ", "!$acc ") + text

    def open(self, construct: str, clauses: str) -> list[str]:
        directive = self.directive(f"{construct} {clauses}".strip())
        return [directive] if self.is_fortran else [directive, "{"]

    def close(self, construct: str) -> str:
        return self.choose("}", f"!$acc end {construct}")

    def loop(self, first: int, count: int, statement: str) -> list[str]:
        """Over `i`, which a Fortran procedure has to declare."""
        if self.is_fortran:
            return [f"do i = {first}, {first + count - 1}", statement, "end do"]
        return [f"for (int i = {first}; i < {first + count}; ++i) {statement}"]

    def integer(self, size: int) -> str:
        return self.choose(f"int{8 * size}_t", f"integer({size})")

    def address(self, variable: str) -> str:
        return self.choose(f"(intptr_t)&{variable}", f"loc({variable})")

    def element(self, array: str, index: object) -> str:
        return self.choose(f"{array}[{index}]", f"{array}({index})")

    def section(self, array: str, first: int, count: int) -> str:
        return self.choose(f"{array}[{first}:{count}]", f"{array}({first}:{first + count - 1})")

    def repeated(self, byte: int, size: int) -> str:
        """An integer, each of whose bytes is `byte`."""
        value = int.from_bytes(bytes([byte] * size), "little")
        return self.choose(f"{value}", f"{value}_{size}")

    def store(self, variable: str, size: int, byte: int) -> str:
        return self.statement(f"{variable} = {self.repeated(byte, size)}")

    def flip(self, variable: str, size: int, bits: int) -> str:
        """Inverts those bits in each byte of an integer."""
        mask = self.repeated(bits, size)
        return self.choose(f"{variable} ^= {mask};", f"{variable} = ieor({variable}, {mask})")


C = Dialect("c", "gcc")
CPP = Dialect("cc", "g++")
FORTRAN = Dialect("f90", "gfortran")
