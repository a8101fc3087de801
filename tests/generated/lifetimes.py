"""Cases in which the device copies of `declare create` allocatables and pointers follow them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from tests.generated.model import Block
from tests.generated.script import Script
from tests.generated.views import parenthesized


@dataclass
class Allocation:
    shape: list[int]
    lower: int
    block: Block

    def bounds(self) -> str:
        return parenthesized([f"{self.lower}:{self.lower + n - 1}" for n in self.shape])


class LifetimeCase:
    def __init__(self, script: Script) -> None:
        self.s = s = script
        self.rank = s.pick([0, 1, 1, 1, 2])
        self.size = s.pick([1, 4, 8])
        self.is_pointer = s.chance(0.4)
        self.home = s.pick(["module", "module", "local", "saved"])
        self.variables: dict[str, Allocation | None] = dict.fromkeys(["u", "v"])
        attribute = "pointer" if self.is_pointer else "allocatable"
        self.specification = f"integer({self.size}), {attribute}"
        self.deferred = parenthesized([":"] * self.rank)

    def write(self) -> None:
        s, run = self.s, self.s.current
        body = s.add_procedure("body()")
        names = ", ".join(name + self.deferred for name in self.variables)
        saved = ", save" * (self.home == "saved")
        lines = [f"{self.specification}{saved} :: {names}", "!$acc declare create(u, v)"]
        (s.globals if self.home == "module" else body.declarations).extend(lines)
        s.globals.append("integer :: zero = 0")
        body.declarations.append(f"{self.specification} :: spare{self.deferred}")
        s.call("body")
        s.current = body
        for _ in range(s.between(4, 12)):
            self.step()
        s.show()
        s.current = run
        # Leaving its scope deallocates only a local allocatable.
        if self.home == "local" and not self.is_pointer:
            for allocation in filter(None, self.variables.values()):
                allocation.block.exit("delete", allocation.block.whole)
        s.show_device()

    def step(self) -> None:
        s = self.s
        name, other = s.random.sample(sorted(self.variables), 2)
        steps: list[Callable[[str, str], None]]
        if self.variables[name]:
            steps = [
                self.deallocate,
                self.swap,
                self.update,
                self.compute,
                self.compute,
                self.enter_and_exit,
            ]
        else:
            steps = [self.allocate] * 4
        if not self.is_pointer:
            steps += [self.assign, self.move, self.adopt]
        s.pick(steps)(name, other)
        s.unwatch()
        for each, allocation in self.variables.items():
            if allocation:
                s.watch(each, allocation.block)
        # Showing the device gives its addresses away, which ends libacc's deferring of copies.
        if s.chance(0.6):
            s.show()
        s.paint_host()
        if s.chance(0.5):
            s.paint_device()

    def add_somehow(self, statement: str, name: str) -> None:
        """In a branch, in a loop, or in a procedure that knows nothing of the directive."""
        s = self.s
        way = s.pick(["plain", "plain", "if", "loop", "procedure"])
        if way == "procedure" and "spare" not in statement:
            helper = s.add_procedure(f"{s.new_name('change')}({name})")
            helper.declarations.append(f"{self.specification} :: {name}{self.deferred}")
            helper.statements.append(statement)
            s.add(f"call {helper.heading}")
        elif way == "loop":
            s.add("do i = zero, 0", statement, "end do")
        else:
            s.add(f"if (zero == 0) {statement}" if way == "if" else statement)

    def new_allocation(
        self, shape: list[int] | None = None, lower: int | None = None
    ) -> Allocation:
        shape = shape or [self.s.between(1, 5) for _ in range(self.rank)]
        block = Block(self.size * math.prod(shape))
        block.enter("create", block.whole)
        return Allocation(shape, self.s.pick([1, 1, 0, -2]) if lower is None else lower, block)

    def allocate(self, name: str, _: str) -> None:
        allocation = self.variables[name] = self.new_allocation()
        option = self.s.pick(["", "", f", source=0_{self.size}", ", stat=i"])
        statement = f"allocate({name}{allocation.bounds()}{option})"
        if "stat" in option:
            self.s.add(statement)
        else:
            self.add_somehow(statement, name)

    def deallocate(self, name: str, _: str) -> None:
        allocation, self.variables[name] = self.variables[name], None
        assert allocation
        self.add_somehow(f"deallocate({name})", name)
        allocation.block.exit("delete", allocation.block.whole)
        self.s.show_device()  # Its former bytes are still watched.

    def assign(self, name: str, _: str) -> None:
        """Only a new shape reallocates."""
        old = self.variables[name]
        new = self.new_allocation(old.shape if old and self.s.chance(0.3) else None, lower=1)
        if old and old.shape == new.shape:
            new = old
        elif old and old.block.size == new.block.size:
            return  # The same bytes in another shape may or may not move.
        value = f"7_{self.size}"
        if self.rank:
            value = f"reshape([{value}], {new.shape}, pad=[{value}])"
        self.add_somehow(f"{name} = {value}", name)
        new.block.host = (["07"] + ["00"] * (self.size - 1)) * math.prod(new.shape)
        self.variables[name] = new

    def move(self, name: str, other: str) -> None:
        self.s.call("move_alloc", other, name)
        self.variables[name], self.variables[other] = self.variables[other], None

    def adopt(self, name: str, _: str) -> None:
        """The usual way to grow an array."""
        allocation = self.variables[name] = self.new_allocation()
        self.s.add(f"allocate(spare{allocation.bounds()})")
        self.add_somehow(f"call move_alloc(spare, {name})", name)

    def swap(self, name: str, other: str) -> None:
        if not self.variables[other]:
            return self.allocate(other, name)
        for to, source in [("spare", name), (name, other), (other, "spare")]:
            self.s.add(
                f"{to} => {source}" if self.is_pointer else f"call move_alloc({source}, {to})"
            )
        self.variables[name], self.variables[other] = self.variables[other], self.variables[name]

    def update(self, name: str, _: str) -> None:
        s, allocation = self.s, self.variables[name]
        assert allocation
        text, offsets = name, allocation.block.whole
        if self.rank == 1 and s.chance(0.5):
            skipped = s.between(0, allocation.shape[0] - 1)
            text, offsets = f"{name}({allocation.lower + skipped}:)", offsets[skipped * self.size :]
        clause = s.pick(["self", "device"])
        if s.chance(0.3):
            s.call(f"acc_update_{clause}", text)
        else:
            s.directive(f"update {clause}({text})" + " if_present" * s.chance(0.3))
        allocation.block.update(clause, offsets)

    def compute(self, name: str, _: str) -> None:
        s, allocation = self.s, self.variables[name]
        assert allocation
        statement = s.dialect.flip(name, self.size, 0x21)
        clauses = [f"present({name})", f"copy({name})", "default(present)", ""]
        if self.home == "module" and s.chance(0.4):
            routine = s.add_procedure(f"{s.new_name('routine')}()")
            routine.declarations.append("!$acc routine seq")
            routine.statements.append(statement)
            statement = f"call {routine.heading}"
        s.add(*s.dialect.open("serial", s.pick(clauses)), statement, s.dialect.close("serial"))
        allocation.block.compute(allocation.block.whole, lambda byte: byte ^ 0x21)

    def enter_and_exit(self, name: str, _: str) -> None:
        """Neither copies, since `declare` holds the structured count."""
        if self.s.chance(0.7):
            self.s.directive(f"enter data copyin({name})")
        self.s.directive(f"exit data copyout({name})" + " finalize" * self.s.chance(0.5))


def write(script: Script) -> None:
    LifetimeCase(script).write()
