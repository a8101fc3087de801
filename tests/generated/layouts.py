"""Cases in which a kernel finds the members of a struct, and sections of pointers, where they are.

The pointers' sections are cut side by side from one workspace, so a pointer's own value often lies
in another's section.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from tests.generated.dialect import CPP
from tests.generated.model import COPIES_IN, COPIES_OUT, Block
from tests.generated.script import Script

WORKSPACE = 160  # Elements; enough for the most pointers that a case has.
MARGIN = 8  # Elements that a pointer may lie from its section.


@dataclass
class Place:
    """An integer, or a section of an array or pointer, that the kernel may change."""

    path: str  # From the struct, or else the pointer's name.
    size: int
    is_member: bool
    is_pointer: bool = False
    extent: int = 0  # Of an array that is a member.
    first: int = 0
    count: int | None = None  # None for a scalar.
    block: Block = field(default_factory=lambda: Block(0))
    start: int = 0  # Of the section in the block, in bytes.
    clause: str = ""  # None names it.
    level: str = "compute"  # Or data, or enter.

    @property
    def offsets(self) -> range:
        return range(self.start, self.start + self.size * (1 if self.count is None else self.count))


class LayoutCase:
    def __init__(self, script: Script) -> None:
        self.s, self.d = script, script.dialect
        self.size = script.pick([1, 4, 8])  # Of what pointers point at.
        self.dot = self.d.choose(".", "%")
        self.cut = MARGIN  # How much of the workspace is taken.
        self.pointers: list[tuple[str, str]] = []  # Each, and the value that it must keep.

    def write(self) -> None:
        s = self.s
        self.has_method = self.d == CPP and s.chance(0.3)
        self.struct, members = self.declare_struct(depth=2)
        self.prefix, self.parent = self.declare_variable()
        self.places = members + [self.declare_pointer() for _ in range(s.between(0, 3))]
        self.watch()
        self.choose_clauses()
        s.paint_host()
        self.enter_data()
        s.show()
        for name, value in self.pointers:
            s.show_truth(self.d.choose(f"{name} == {value}", f"loc({name}) == {value}"), True)

    # The variables.

    def declare_struct(self, depth: int) -> tuple[str, list[Place]]:
        s, d = self.s, self.d
        lines, places = [], []
        for kind in s.random.choices(
            ["scalar", "array", "pointer", "filler", "struct"],
            [3, 2, 3, 1, depth - 1],
            k=s.between(1, 4),
        ) + ["scalar"]:
            name, size = s.new_name("m"), s.pick([1, 2, 4, 8])
            if kind == "struct":
                inner, members = self.declare_struct(depth - 1)
                count = s.pick([0, 0, 3])
                lines.append(self.declaration(inner, name, count))
                path = d.element(name, s.between(0, count - 1)) if count else name
                for member in members:
                    member.path = path + self.dot + member.path
                places += members
            elif kind == "filler":
                lines.append(self.declaration(d.integer(1), name, s.pick([3, 100, 5000, 70000])))
            elif kind == "pointer":
                lines.append(self.pointer_declaration(name))
                places.append(Place(name, self.size, is_member=True, is_pointer=True))
            else:
                extent = s.between(2, 6) if kind == "array" else 0
                lines.append(self.declaration(d.integer(size), name, extent))
                places.append(Place(name, size, is_member=True, extent=extent))
        name = s.new_global_name("t")
        lines = [f"  {line}" for line in lines]
        if d.is_fortran:
            s.globals += [f"type {name}", *lines, "end type"]
            return f"type({name})", places
        lines += ["  void work();"] * (self.has_method and depth == 2)
        s.globals += [f"struct {name} {{", *lines, "};"]
        return f"struct {name}", places

    def declaration(self, element: str, name: str, count: int = 0) -> str:
        if self.d.is_fortran:
            return f"{element} :: {name}" + f"(0:{count - 1})" * bool(count)
        return f"{element} {name}" + f"[{count}]" * bool(count) + ";"

    def pointer_declaration(self, name: str) -> str:
        integer = self.d.integer(self.size)
        return self.d.choose(f"{integer}* {name};", f"{integer}, pointer :: {name}(:)")

    def declare_pointer(self) -> Place:
        name = self.s.new_name("p")
        self.s.declare(self.pointer_declaration(name))
        return Place(name, self.size, is_member=False, is_pointer=True)

    def declare_variable(self) -> tuple[str, str]:
        """Returns what precedes a member, and how a clause names the whole struct."""
        s, struct = self.s, self.struct
        if self.d.is_fortran:
            attribute = s.pick(["", ", save", ", allocatable", ", pointer"])
            s.declare(f"{struct}{attribute} :: s")
            s.add(*["allocate(s)"] * (attribute in (", allocatable", ", pointer")))
            if s.chance(0.5):
                s.call("work", "s")
                s.current = s.add_procedure("work(s)")
                s.declare(f"{s.pick([struct, struct.replace('type', 'class')])} :: s")
            return "s%", "s"
        s.declare(f"{s.pick(['', 'static '])}{struct} s;")
        if self.has_method:
            s.call("s.work")
            s.current = s.add_procedure(f"void {struct.split()[1]}::work()")
            return s.pick(["", "this->"]), "this[0:1]"
        way = s.pick(["value", "pointer"] + ["reference"] * (self.d == CPP))
        if way == "value":
            return "s.", "s"
        name = s.new_global_name("work")
        s.call(name, "&s" if way == "pointer" else "s")
        s.current = s.add_procedure(
            f"static void {name}({struct}{'*' if way == 'pointer' else '&'} s)"
        )
        return ("s->", "s[0:1]") if way == "pointer" else ("s.", "s")

    def name(self, place: Place) -> str:
        return self.prefix * place.is_member + place.path

    def watch(self) -> None:
        s, d = self.s, self.d
        s.declare(
            self.declaration(d.integer(self.size) + d.choose("", ", target"), "space", WORKSPACE)
        )
        workspace = s.watch("space", Block(WORKSPACE * self.size))
        self.s.random.shuffle(self.places)
        for place in self.places:
            if place.is_pointer:
                self.point(place, workspace)
                continue
            place.block = s.watch(self.name(place), Block(place.size * max(place.extent, 1)))
            if place.extent:
                place.first = s.between(0, place.extent - 1)
                place.count = s.between(1, place.extent - place.first)
                place.start = place.first * place.size

    def point(self, place: Place, workspace: Block) -> None:
        s, name = self.s, self.name(place)
        self.cut += s.pick([0, 0, 1])
        place.block, place.start = workspace, self.cut * self.size
        place.first, place.count = s.pick([0, 0, 1, 3, MARGIN, -2]), s.pick([0, 1, 2, 4, 5, 5])
        if self.d.is_fortran:
            s.add(f"{name}({place.first}:) => space({self.cut}:{self.cut + place.count - 1})")
            self.pointers += [(name, f"loc(space({self.cut}))")] * (place.count > 0)
        else:
            s.add(f"{name} = space + {self.cut - place.first};")
            self.pointers.append((name, f"space + {self.cut - place.first}"))
        self.cut += place.count

    # The directives.

    def choose_clauses(self) -> None:
        s = self.s
        self.parent_level = s.pick(["implicit", "implicit", "compute", "data", "enter"])
        self.used = [place for place in self.places if s.chance(0.7)] or self.places[:1]
        for place in self.used:
            is_implicit = not place.is_pointer and (
                self.parent_level != "implicit" or s.chance(0.5)
            )
            if is_implicit:
                continue
            place.clause = s.pick(["copy", "copy", "copyin", "copyout", "create"])
            can_enter = not place.is_member or self.parent_level == "enter"
            place.level = s.pick(["compute", "data"] + ["enter"] * can_enter)
        named = any(place.is_member and place.clause for place in self.used)
        # What a pointer points at is never copied unasked.
        if self.parent_level == "implicit" and self.parent.endswith("[0:1]") and not named:
            self.parent_level = "compute"

    def text(self, place: Place) -> str:
        name = self.name(place)
        if place.count is None or (self.d.is_fortran and place.is_pointer and place.first % 2 == 0):
            return name
        return self.d.section(name, place.first, place.count)

    def pieces(self, level: str) -> list[tuple[str, str, Block, range]]:
        """The clauses at a level: each one's kind and text, and a range of its bytes."""
        named = [place for place in self.used if place.clause and place.level == level]
        pieces = [(place.clause, self.text(place), place.block, place.offsets) for place in named]
        is_used = any(place.is_member for place in self.used)
        if self.parent_level == level or (level == "compute" and is_used):
            text = self.parent if self.parent_level == level else ""
            inline = [place for place in self.places if not place.is_pointer]
            pieces += [("copy", text, place.block, place.block.whole) for place in inline]
        return pieces

    def begin(self, level: str, more: list[str]) -> list[str]:
        """Enters the model, and returns the clauses in any order."""
        for clause, _, block, offsets in self.pieces(level):
            block.enter(clause, offsets)
        clauses = (
            sorted({f"{clause}({text})" for clause, text, _, _ in self.pieces(level) if text})
            + more
        )
        self.s.random.shuffle(clauses)
        return clauses

    def end(self, level: str) -> None:
        for clause, _, block, offsets in reversed(self.pieces(level)):
            block.exit(clause, offsets)

    def enter_data(self) -> None:
        s = self.s
        self.begin("enter", [])
        # The parent comes first and goes last.
        items = list(dict.fromkeys((clause, text) for clause, text, _, _ in self.pieces("enter")))
        for clause, text in reversed(items):
            s.directive(f"enter data {'copyin' if clause in COPIES_IN else 'create'}({text})")
        s.paint_host()
        self.data_region()
        s.paint_host()
        for clause, text in items:
            s.directive(f"exit data {'copyout' if clause in COPIES_OUT else 'delete'}({text})")
        self.end("enter")

    def data_region(self) -> None:
        s, clauses = self.s, self.begin("data", [])
        if clauses:
            s.add(*self.d.open("data", " ".join(clauses)))
            s.paint_host()
        self.compute()
        s.show_host()
        if clauses:
            s.paint_host()
            s.add(self.d.close("data"))
            self.end("data")
            s.show_host()

    def compute(self) -> None:
        s, d = self.s, self.d
        # Only a visible clause says which section a pointer stands for.
        present = [
            f"present({self.text(place)})"
            for place in self.used
            if place.clause
            and place.level != "compute"
            and (s.chance(0.3) or (place.level == "enter" and not place.is_member))
        ]
        construct = s.pick(["serial", "kernels", "parallel"])
        more = present + ["num_gangs(1)"] * (construct == "parallel")
        s.add(*d.open(construct, " ".join(self.begin("compute", more))))
        for place in self.used:
            self.change(place)
        s.add(d.close(construct))
        self.end("compute")

    def change(self, place: Place) -> None:
        s, d, byte = self.s, self.d, self.s.between(1, 0x7F)
        variable = self.name(place) if place.count is None else d.element(self.name(place), "i")
        if place.clause in ("copyout", "create"):
            statement = d.store(variable, place.size, byte)
            place.block.store(place.offsets, byte)
        else:
            statement = d.flip(variable, place.size, byte)
            place.block.compute(place.offsets, lambda old: old ^ byte)
        s.add(
            *([statement] if place.count is None else d.loop(place.first, place.count, statement))
        )


def write(script: Script) -> None:
    LayoutCase(script).write()
