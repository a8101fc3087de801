"""A case as it is written: its source, and beside it the output that the model expects."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from tests.generated.dialect import CPP, Dialect
from tests.generated.model import Block

T = TypeVar("T")


@dataclass
class Procedure:
    heading: str  # In Fortran, without the word `subroutine`.
    declarations: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Expectation:
    label: str
    values: tuple[str, ...]
    step: int  # Counts the probes that print.
    # No directive has a part in it. If the compiler gets it wrong, the case proves nothing.
    is_premise: bool = False


def pattern(colour: int, block: int, offset: int) -> str:
    return f"{1 + (17 * colour + 29 * block + 5 * offset + offset // 126) % 126:02x}"


class Script:
    """Statements must be added in the order in which they run."""

    def __init__(self, name: str, dialect: Dialect) -> None:
        self.name = name  # Also the seed, and the function that runs the case.
        self.dialect = dialect
        self.random = random.Random(name)
        self.globals: list[str] = []
        self.expected: list[Expectation] = []
        linkage = 'extern "C" ' if dialect == CPP else ""
        self.current = Procedure(
            dialect.choose(f"{linkage}void {name}(void)", f'run() bind(c, name="{name}")')
        )
        self._procedures = [self.current]
        self._blocks: list[Block] = []
        self._colours = self._names = self.steps = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, choices: Sequence[T]) -> T:
        return self.random.choice(choices)

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def new_name(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def new_global_name(self, stem: str) -> str:
        """C has no namespace to keep a program's cases apart."""
        name = self.new_name(stem)
        return f"{name}_{self.name}" if self.dialect.suffix == "c" else name

    def add_procedure(self, heading: str) -> Procedure:
        """A procedure can call only those that are added later."""
        self._procedures.append(Procedure(heading))
        return self._procedures[-1]

    def declare(self, *lines: str) -> None:
        self.current.declarations += lines

    def add(self, *lines: str) -> None:
        self.current.statements += lines

    def call(self, name: str, *arguments: object) -> None:
        self.add(self.dialect.call(name, *arguments))

    def directive(self, text: str) -> None:
        self.add(self.dialect.directive(text.strip()))

    def watch(self, variable: str, block: Block) -> Block:
        self.call("watch", self.dialect.address(variable), block.size)
        self._blocks.append(block)
        return block

    def unwatch(self) -> None:
        self.call("unwatch")
        self._blocks = []

    def paint_host(self) -> None:
        self._colours += 1
        self.call("paint_host", self._colours)
        for number, block in enumerate(self._blocks):
            block.host = [pattern(self._colours, number, i) for i in block.whole]

    def paint_device(self) -> None:
        self._colours += 1
        self.call("paint_device", self._colours)
        for number, block in enumerate(self._blocks):
            for i in filter(block.is_present, block.whole):
                block.device[i] = pattern(self._colours, number, i)

    def show_host(self) -> None:
        self._show("show_host", [], {f"host {n}": b.host for n, b in enumerate(self._blocks)})

    def show_device(self) -> None:
        self._show("show_device", [], {f"device {n}": b.device for n, b in enumerate(self._blocks)})

    def show(self) -> None:
        self.show_host()
        self.show_device()

    def show_truth(self, condition: str, expected: bool) -> None:
        number = self.dialect.choose(condition, f"merge(1, 0, {condition})")
        self._show("show_number", [number], {"number": [str(int(expected))]})

    def show_offset(self, variable: str, expected: int) -> None:
        self._show("show_offset", [self.dialect.address(variable)], {"offset": [str(expected)]})

    @contextlib.contextmanager
    def premises(self) -> Iterator[None]:
        """What is shown meanwhile tests only the compiler."""
        first = len(self.expected)
        yield
        self.expected[first:] = [replace(each, is_premise=True) for each in self.expected[first:]]

    def _show(self, probe: str, arguments: list[str], lines: dict[str, list[str]]) -> None:
        self.steps += 1
        comment = self.dialect.choose("//", "!")
        self.add(f"{self.dialect.call(probe, *arguments)}  {comment} Step {self.steps}.")
        self.expected += [Expectation(k, tuple(v), self.steps) for k, v in lines.items()]

    def source(self) -> str:
        lines = self._fortran() if self.dialect.is_fortran else self._c()
        return "".join(f"{line}\n" for line in lines)

    def _fortran(self) -> list[str]:
        lines = [f"module m_{self.name}", "use openacc", "use probes", "implicit none"]
        lines += [*self.globals, "contains"]
        for each in self._procedures:
            body = [*each.declarations, "integer :: i", *each.statements]
            lines += [
                f"subroutine {each.heading}",
                *(f"  {line}" for line in body),
                "end subroutine",
            ]
        return [*lines, "end module"]

    def _c(self) -> list[str]:
        lines = list(self.globals)
        for each in reversed(self._procedures):
            body = each.declarations + each.statements
            lines += [f"{each.heading} {{", *(f"  {line}" for line in body), "}"]
        if self.dialect == CPP:
            lines = [f"namespace n_{self.name} {{", *lines, "}"]
        return ["#include <openacc.h>", "#include <stdlib.h>", '#include "probes.h"', *lines]
