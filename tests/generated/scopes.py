"""Cases in which a function's `declare` is a data region, however the function is left (2.13)."""

from __future__ import annotations

from dataclasses import dataclass

from tests.generated.model import Block
from tests.generated.script import Script

COUNT = 6


@dataclass(frozen=True)
class Array:
    name: str
    block: Block
    is_argument: bool = False


class ScopeCase:
    def __init__(self, script: Script) -> None:
        self.s, self.d = script, script.dialect
        self.size = script.pick([1, 4, 8])

    def write(self) -> None:
        s = self.s
        s.globals.append(
            self.d.choose(f"static volatile int zero_{s.name};", f"integer :: zero_{s.name} = 0")
        )
        arrays = [self.new_array() for _ in range(2)]
        self.watch(arrays)
        s.paint_host()
        for _ in range(s.between(1, 2)):
            self.call(arrays, depth=1)

    def new_array(self) -> Array:
        name, integer = self.s.new_name("x"), self.d.integer(self.size)
        self.s.declare(
            self.d.choose(f"{integer} {name}[{COUNT}];", f"{integer} :: {name}(0:{COUNT - 1})")
        )
        return Array(name, Block(COUNT * self.size))

    def watch(self, arrays: list[Array]) -> None:
        self.s.unwatch()
        for array in arrays:
            self.s.watch(self.d.element(array.name, 0), array.block)

    def whole(self, array: Array) -> str:
        is_pointer = array.is_argument and not self.d.is_fortran
        return self.d.section(array.name, 0, COUNT) if is_pointer else array.name

    def begin_function(self, passed: list[Array]) -> None:
        s, name, integer = self.s, self.s.new_global_name("f"), self.d.integer(self.size)
        s.call(name, *(array.name for array in passed))
        if self.d.is_fortran:
            s.current = s.add_procedure(f"{name}({', '.join(array.name for array in passed)})")
            upper = s.pick(["", str(COUNT - 1)])
            s.declare(*(f"{integer} :: {array.name}(0:{upper})" for array in passed))
        else:
            inlining = s.pick(
                ["", "inline __attribute__((always_inline)) ", "__attribute__((noinline)) "]
            )
            parameters = ", ".join(f"{integer}* {array.name}" for array in passed)
            s.current = s.add_procedure(f"static {inlining}void {name}({parameters})")

    def call(self, visible: list[Array], depth: int) -> None:
        s, caller = self.s, self.s.current
        arguments = [Array(array.name, array.block, True) for array in visible]
        self.begin_function(arguments)
        local = self.new_array()
        held = [(local, s.pick(["create", "copyin", "copy"]))]
        for array in arguments:
            if s.chance(0.6):
                clauses = ["copy", "copyin", "copyout", "create"] + [
                    "present"
                ] * array.block.is_present(0)
                held.append((array, s.pick(clauses)))
        for array, clause in held:
            s.declare(self.d.directive(f"declare {clause}({self.whole(array)})"))
            array.block.enter(clause, array.block.whole)
        self.watch([*arguments, local])
        for _ in range(s.between(1, 4)):
            self.step([*arguments, local], depth)
        self.leave()
        for array, clause in held:
            array.block.exit(clause, array.block.whole)
        s.current = caller
        s.show_device()  # Also of the local array, which must be gone.
        self.watch(visible)
        s.show_host()

    def step(self, arrays: list[Array], depth: int) -> None:
        s, d = self.s, self.d
        array = s.pick([each for each in arrays if each.block.is_present(0)])
        block, text = array.block, self.whole(array)
        step = s.pick(["compute", "update", "finalize", "call"])
        s.paint_host()
        if step == "compute":
            s.add(*d.open("serial", s.pick(["", f"present({text})", f"copy({text})"])))
            s.add(
                *d.loop(0, COUNT, d.flip(d.element(array.name, "i"), self.size, 0x33)),
                d.close("serial"),
            )
            block.compute(block.whole, lambda byte: byte ^ 0x33)
        elif step == "update":
            clause = s.pick(["self", "device"])
            s.directive(f"update {clause}({text})")
            block.update(clause, block.whole)
        elif step == "finalize":
            s.directive(f"enter data copyin({text})")
            s.directive(f"exit data copyout({text}) finalize")
        elif depth < 3:
            self.call(arrays, depth + 1)
        s.show()
        s.paint_device()

    def leave(self) -> None:
        s, condition = self.s, f"zero_{self.s.name} == 0"
        if s.chance(0.5):
            s.add(self.d.statement(f"if ({condition}) return"))
            s.call("show_number", -1)


def write(script: Script) -> None:
    ScopeCase(script).write()
