"""Random Fortran types, and the bytes that a designator of them names."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass, replace

from tests.generated.script import Script


@dataclass(frozen=True)
class Dimension:
    lower: int
    count: int
    stride: int  # In bytes.

    @property
    def upper(self) -> int:
        return self.lower + self.count - 1


@dataclass(frozen=True)
class Component:
    name: str
    type: Type
    offset: int
    dimensions: tuple[Dimension, ...]


@dataclass(frozen=True)
class Type:
    kind: str  # integer, real, complex, character or type.
    parameter: str
    size: int
    alignment: int
    components: tuple[Component, ...] = ()
    parent: Type | None = None

    def __str__(self) -> str:
        return f"{self.kind}({self.parameter})"


def number(kind: str, width: int) -> Type:
    return Type(kind, str(width), width * (2 if kind == "complex" else 1), width)


def character(length: int) -> Type:
    return Type("character", str(length), length, 1)


def round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def size_of(element: Type, dimensions: tuple[Dimension, ...]) -> int:
    return element.size * math.prod(d.count for d in dimensions)


def bounds(dimensions: tuple[Dimension, ...]) -> str:
    return parenthesized([f"{d.lower}:{d.upper}" for d in dimensions])


def parenthesized(parts: list[str]) -> str:
    return f"({', '.join(parts)})" if parts else ""


def random_dimensions(s: Script, element: Type, rank: int, longest: int) -> tuple[Dimension, ...]:
    dimensions: tuple[Dimension, ...] = ()
    for _ in range(rank):
        lower = s.pick([1, 1, 0, -2, 5])
        dimensions += (Dimension(lower, s.between(2, longest), size_of(element, dimensions)),)
    return dimensions


def random_type(s: Script, depth: int) -> Type:
    if depth > 0 and s.chance(0.6):
        return random_derived_type(s, depth)
    return s.pick(
        [
            number("integer", s.pick([1, 2, 4, 8])),
            number("real", s.pick([4, 8])),
            number("complex", s.pick([4, 8])),
            character(s.between(1, 7)),
        ]
    )


def random_derived_type(s: Script, depth: int, parent: Type | None = None) -> Type:
    """Declares it too. gfortran lays components out as C does, with the parent first."""
    components = list(parent.components if parent else ())
    size, alignment = (parent.size, parent.alignment) if parent else (0, 1)
    lines = []
    for _ in range(s.between(1, 3)):
        element = random_type(s, depth - 1)
        dimensions = random_dimensions(
            s, element, s.pick([0, 0, 1, 1, 2]) if element.size <= 16 else 0, 3
        )
        component = Component(
            s.new_name("c"), element, round_up(size, element.alignment), dimensions
        )
        components.append(component)
        size = component.offset + size_of(element, dimensions)
        alignment = max(alignment, element.alignment)
        lines.append(f"  {element} :: {component.name}{bounds(dimensions)}")
    name = s.new_name("t")
    extends = f", extends({parent.parameter})" if parent else ""
    s.globals += [f"type{extends} :: {name}", *lines, "end type"]
    return Type("type", name, round_up(size, alignment), alignment, tuple(components), parent)


@dataclass(frozen=True)
class View:
    """A designator, and where its elements lie in the case's variable."""

    text: str
    type: Type  # The dynamic one.
    offset: int
    dimensions: tuple[Dimension, ...]
    declared_class: Type | None = None
    # Whether it is a part of each element of an array. gfortran passes such a one as a copy.
    is_scattered: bool = False
    is_substring: bool = False

    @property
    def specification(self) -> str:
        return f"class({self.declared_class.parameter})" if self.declared_class else str(self.type)

    def elements(self) -> list[int]:
        steps = [[i * d.stride for i in range(d.count)] for d in reversed(self.dimensions)]
        return [self.offset + sum(parts) for parts in itertools.product(*steps)]

    def offsets(self) -> list[int]:
        return [start + i for start in self.elements() for i in range(self.type.size)]

    def span(self) -> range:
        offsets = self.offsets()
        return range(min(offsets), max(offsets) + 1) if offsets else range(0)

    def is_contiguous(self) -> bool:
        return self.offsets() == list(self.span())


def subscripted(s: Script, view: View, count: int, ranges: float, empty: float) -> View:
    """Subscripts the last `count` dimensions; each is a range with the probability `ranges`."""
    if count == 0:
        return view
    kept, offset, parts = list(view.dimensions[:-count]), view.offset, []
    for d in view.dimensions[-count:]:
        first = s.between(d.lower, d.upper)
        if not s.chance(ranges):
            parts.append(value(s, first))
        elif s.chance(0.3):
            first = d.lower
            parts.append(":")
            kept.append(replace(d, lower=1))
        else:
            first, last = sorted([first, s.between(d.lower, d.upper)])
            step = s.pick([1, 1, 1, 2, 3, -1, -2])
            if (step < 0) != s.chance(empty):
                first, last = last, first
            ends = [value(s, first), value(s, last)]
            ends = [
                "" if end == default and s.chance(0.5) else text
                for end, default, text in zip([first, last], [d.lower, d.upper], ends)
            ]
            parts.append(":".join(ends if step == 1 else [*ends, value(s, step)]))
            kept.append(Dimension(1, max(0, (last - first) // step + 1), d.stride * step))
        offset += (first - d.lower) * d.stride
    return replace(
        view, text=view.text + parenthesized(parts), offset=offset, dimensions=tuple(kept)
    )


def value(s: Script, wanted: int) -> str:
    """Spells a number, at times so that the compiler can't know it."""
    return f"{wanted} + zero" if s.chance(0.3) else str(wanted)


def part_of(s: Script, view: View, empty: float) -> View:
    """A component, complex part or substring of each element, if the type has one."""
    whole = (view.declared_class or view.type).components
    inner = replace(
        view, declared_class=None, is_scattered=view.is_scattered or bool(view.dimensions)
    )
    if view.type.kind == "complex":
        part = s.between(0, 1)
        real = number("real", view.type.alignment)
        return replace(
            inner,
            text=view.text + ["%re", "%im"][part],
            type=real,
            offset=view.offset + part * real.size,
        )
    if view.type.kind == "character":
        first = s.between(1, view.type.size)
        last = s.between(first, view.type.size)
        return replace(
            inner,
            text=f"{view.text}({first}:{last})",
            type=character(last - first + 1),
            offset=view.offset + first - 1,
            is_substring=True,
        )
    if not whole:
        return view
    component = s.pick(whole)
    inner = replace(
        inner,
        text=f"{view.text}%{component.name}",
        type=component.type,
        offset=view.offset + component.offset,
        dimensions=view.dimensions + component.dimensions,
    )
    # Only one part of a designator may have a rank.
    if view.dimensions:
        return descend(s, subscripted(s, inner, len(component.dimensions), 0, empty), empty)
    return designate(s, inner, empty)


def descend(s: Script, view: View, empty: float) -> View:
    return part_of(s, view, empty) if s.chance(0.5) else view


def designate(s: Script, view: View, empty: float = 0) -> View:
    """Extends a name at random. A range is turned round with the probability `empty`."""
    if view.dimensions and s.chance(0.25):
        # A substring of an array needs subscripts before it.
        return view if view.type.kind == "character" else descend(s, view, empty)
    return descend(s, subscripted(s, view, len(view.dimensions), 0.8, empty), empty)
