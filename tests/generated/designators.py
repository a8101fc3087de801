"""Cases in which a Fortran designator, reached through other names, moves exactly its bytes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tests.generated.model import ABSENT, OPEN, Block
from tests.generated.script import Script
from tests.generated.views import (
    View,
    bounds,
    designate,
    parenthesized,
    random_derived_type,
    random_dimensions,
    random_type,
    size_of,
)


def deferred(view: View) -> str:
    return parenthesized([":"] * len(view.dimensions))


def renamed(view: View, name: str, lowers: list[int]) -> View:
    dimensions = tuple(replace(d, lower=lower) for d, lower in zip(view.dimensions, lowers))
    return replace(view, text=name, dimensions=dimensions, is_substring=False)


def hides_substrings(view: View) -> bool:
    """As `cells%name(2:3)` does. gfortran 12 crashes on passing an associate name for that."""
    ranges = sum(":" in part for part in view.text.split("("))
    return view.is_substring and bool(view.dimensions) and ranges < 2


class DesignatorCase:
    def __init__(self, script: Script) -> None:
        self.s = script
        self.is_target = True  # Whether a pointer may point at the latest name.
        self.absent = ""  # A designator of an optional argument that is not there.
        self.closers: list[Callable[[], None]] = []

    def write(self) -> None:
        s = self.s
        s.globals.append("integer :: zero = 0")
        self.root = view = self.declare_root()
        self.block = s.watch(view.text, Block(size_of(view.type, view.dimensions)))
        s.paint_host()
        act = s.pick([self.update, self.update, self.map, self.compute, self.ask])
        self.is_entered = act != self.map and s.chance(0.5)
        if self.is_entered:
            s.directive(f"enter data copyin({view.text})")
            self.block.enter("copyin", self.block.whole)
            s.paint_host()
        for _ in range(s.between(0, 3)):
            part = designate(s, view) if s.chance(0.8) else view
            if hides_substrings(part) and not self.is_target:
                continue
            view = self.alias(part)
            with s.premises():
                self.confirm(view)
        act(designate(s, view, empty=0.05))
        for close in reversed(self.closers):
            close()

    def declare_root(self) -> View:
        s = self.s
        element = random_type(s, 2)
        if element.components and s.chance(0.4):
            element = random_derived_type(s, 1, parent=element)
        rank = s.pick([0, 1, 1, 2, 2, 3]) if element.size <= 32 else s.between(0, 1)
        view = View("root", element, 0, random_dimensions(s, element, rank, [0, 12, 6, 4][rank]))
        scope = s.pick([s.globals, s.current.declarations])
        storage = s.pick(["fixed", "allocatable", "pointer", "component"])
        if storage == "fixed":
            scope.append(f"{element}, target :: root{bounds(view.dimensions)}")
            return view
        view = replace(view, declared_class=element.parent if s.chance(0.7) else None)
        if storage == "component":
            attribute = s.pick(["allocatable", "pointer"])
            member = f"  {view.specification}, {attribute} :: held{deferred(view)}"
            s.globals += ["type holder", "  integer :: before", member, "end type"]
            scope.append("type(holder), target :: root")
            view = replace(view, text="root%held")
        else:
            attribute = storage if storage == "pointer" else "allocatable, target"
            scope.append(f"{view.specification}, {attribute} :: root{deferred(view)}")
        typed = f"{element.parameter} :: " if view.declared_class else ""
        s.add(f"allocate({typed}{view.text}{bounds(view.dimensions)})")
        return view

    def confirm(self, view: View) -> None:
        """gfortran has faults of its own with such names, and then no runtime can be right."""
        for far in range(-1, len(view.dimensions)):
            indices = [d.upper if i == far else d.lower for i, d in enumerate(view.dimensions)]
            distance = sum((i - d.lower) * d.stride for i, d in zip(indices, view.dimensions))
            self.s.show_offset(
                view.text + parenthesized(list(map(str, indices))), view.offset + distance
            )
        if view.type.kind == "character":
            self.s.show_truth(f"len({view.text}) == {view.type.size}", True)

    # Ways to give a designator another name.

    def alias(self, view: View) -> View:
        ways = [] if hides_substrings(view) else [self.associate]
        ways += [self.point] if self.is_target else []
        ways += [] if view.is_scattered else [self.pass_on]
        ways += [self.select_type] if view.declared_class else []
        return self.s.pick(ways)(view)

    def open_block(self, view: View, kind: str, *guard: str) -> View:
        s, name, procedure = self.s, self.s.new_name("a"), self.s.current
        s.add(f"{kind} ({name} => {view.text})", *guard)
        self.closers.append(lambda: procedure.statements.append(f"end {kind.split()[0]}"))
        return renamed(view, name, self.own_bounds(view))

    def associate(self, view: View) -> View:
        return self.open_block(view, "associate")

    def select_type(self, view: View) -> View:
        selected = self.open_block(view, "select type", f"type is ({view.type.parameter})")
        return replace(selected, declared_class=None)

    @staticmethod
    def own_bounds(view: View) -> list[int]:
        return [1 if view.is_scattered and "%" in view.text else d.lower for d in view.dimensions]

    def random_bounds(self, view: View) -> tuple[list[int], str]:
        lowers = [self.s.pick([1, 1, 0, -3, 4]) for _ in view.dimensions]
        return lowers, parenthesized([f"{lower}:" for lower in lowers])

    def point(self, view: View) -> View:
        s, name = self.s, self.s.new_name("p")
        s.pick([s.globals, s.current.declarations]).append(
            f"{view.specification}, pointer :: {name}{deferred(view)}"
        )
        lowers, text = self.random_bounds(view) if s.chance(0.3) else (self.own_bounds(view), "")
        s.add(f"{name}{text} => {view.text}")
        return renamed(view, name, lowers)

    def pass_on(self, view: View) -> View:
        s, name, callee = self.s, self.s.new_name("d"), self.s.new_name("callee")
        s.call(callee, view.text)
        s.current = s.add_procedure(f"{callee}({name}, missing)")
        if view.type.components and not view.declared_class and s.chance(0.4):
            view = replace(view, declared_class=view.type.parent or view.type)
        self.is_target = s.chance(0.6)
        attributes = ", target" * self.is_target + ", optional" * s.chance(0.3)
        lowers, text = self.random_bounds(view)
        s.declare(f"{view.specification}{attributes} :: {name}{text}")
        s.declare(f"{view.specification}, optional :: missing{text}")
        view = renamed(view, name, lowers)
        self.absent = designate(s, replace(view, text="missing")).text if s.chance(0.4) else ""
        return view

    # What is done with the last designator.

    def listed(self, view: View) -> str:
        items = [view.text, self.absent] if self.absent else [view.text]
        self.s.random.shuffle(items)
        return ", ".join(items)

    def enter_span(self, view: View) -> None:
        """Unless all is present, only as much as the designator needs."""
        span = view.span()
        if span and not self.is_entered:
            self.s.call("enter_bytes", span.start, len(span))
            self.block.enter("copyin", span)
            self.s.paint_host()

    def update(self, view: View) -> None:
        s = self.s
        self.enter_span(view)
        clause, queued = s.pick(["self", "device"]), s.chance(0.25)
        if s.chance(0.3) and not (view.declared_class and view.dimensions):
            s.call(f"acc_update_{clause}" + "_async" * queued, view.text, *[1] * queued)
        else:
            options = " async(1)" * queued + " if_present" * s.chance(0.2)
            s.directive(f"update {clause}({self.listed(view)}){options}")
        if queued:
            s.directive("wait(1)")
        self.block.update(clause, view.offsets())
        s.show()

    def ask(self, view: View) -> None:
        if not view.offsets() or (view.declared_class and view.dimensions):
            return self.update(view)
        self.s.show_truth(f"acc_is_present({view.text})", self.is_entered)
        self.enter_span(view)
        self.s.show_truth(f"acc_is_present({view.text})", True)

    def map(self, view: View) -> None:
        s, block = self.s, self.block
        first, last = s.pick(["copyin", "create"]), s.pick(["copyout", "copyout", "delete"])
        ways = ["region", "directives"]
        ways += (
            ["routines"]
            if view.is_contiguous() and not (view.declared_class and view.dimensions)
            else []
        )
        way = s.pick(ways)
        if way == "region":
            first = last = s.pick(["copy", "copyin", "copyout", "create"])
            s.directive(f"data {first}({self.listed(view)})")
        elif way == "directives":
            s.directive(f"enter data {first}({self.listed(view)})")
        else:
            s.call(f"acc_{first}", view.text)
        block.enter(first, view.offsets())
        gaps = set(view.span()) - set(view.offsets())
        for i in gaps:
            block.device[i] = OPEN
        s.show_device()
        s.paint_device()
        s.paint_host()
        if way == "region":
            s.directive("end data")
        elif way == "directives":
            s.directive(f"exit data {last}({self.listed(view)})")
        else:
            s.call(f"acc_{last}", view.text)
        block.exit(last, view.offsets())
        for i in gaps:
            block.device[i] = ABSENT
        s.show()

    def assignment(self, view: View) -> tuple[str, list[int], Callable[[int], int]]:
        """A statement, the bytes that it changes, and how."""
        text, offsets, width = view.text, view.offsets(), view.type.alignment
        if view.type.kind == "character":
            return f"{text} = '{'z' * view.type.size}'", offsets, lambda _: ord("z")
        if view.type.kind == "integer":
            return self.s.dialect.flip(text, width, 0x40), offsets, lambda byte: byte ^ 0x40
        return f"{text} = -{text}", offsets[width - 1 :: width], lambda byte: byte ^ 0x80

    def compute(self, view: View) -> None:
        s, block, offsets = self.s, self.block, view.offsets()
        if view.type.components or not view.dimensions:
            return self.update(view)  # A scalar might be firstprivate.
        statement, changed, change = self.assignment(view)
        s.add(statement)
        for i in changed:
            block.host[i] = f"{change(int(block.host[i], 16)):02x}"
        with s.premises():
            s.show_host()
        s.paint_host()
        clause = s.pick(["copy", "copyin", "copyout", "implicit"] + ["present"] * self.is_entered)
        construct = s.pick(["serial", "kernels", "parallel num_gangs(1)"])
        s.directive(construct + ("" if clause == "implicit" else f" {clause}({self.listed(view)})"))
        clause = "copy" if clause == "implicit" else clause
        block.enter(clause, offsets)
        s.add(statement)
        if view.type.kind == "character":
            block.store(changed, ord("z"))
        else:
            block.compute(changed, change)
        s.directive(f"end {construct.split()[0]}")
        block.exit(clause, offsets)
        s.show()


def write(script: Script) -> None:
    DesignatorCase(script).write()
