"""Writes random loop nests, for compare_nests.c.

Each routine has a compute construct whose result must be that of running it in order. Its loops
have dependences or none, overlapping arrays, private scalars, reductions and last values. A nest
depends on its seed alone, and even seeds give C.
"""

from __future__ import annotations

import argparse
import random
from pathlib import Path

from tests.loops.generated.dialects import SCALARS, C, Dialect, Fortran, Lines, Range


class Nest:
    """Indices lie in 1..n, and subscripts in -3..2n+3. `map` leads to 1..n, and d is 0, 1 or 2."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        language: type[C] | type[Fortran] = Fortran if seed % 2 else C
        self.say: Dialect = language(self.random.choice(language.STYLES))
        # Then the outermost loop is claimed to be independent, and must be.
        self.is_claimed = self.chance(0.25)
        self.may_alias = self.say.style in language.ALIASING and not self.is_claimed
        self.indices: list[str] = []
        self.target = ("a", "i", "j")  # The element that this nest usually writes.
        self.has_t = False

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def subscript(self, usual: str) -> str:
        if not self.indices:
            return self.pick("1", "2", "n")
        index = usual if usual in self.indices else self.pick(*self.indices)
        other = self.pick(*self.indices)
        return self.pick(
            *[index] * 4,
            *[f"{index} {sign} {k}" for sign in "+-" for k in (1, 2)],
            f"{index} + d",
            f"{index} + n",
            f"2 * {index}",
            f"2 * {index} + 1",
            f"n + 1 - {index}",
            f"{index} + {other}",
            other,
            self.say.lookup(index),
            "1",
        )

    def element(self, is_written: bool = False) -> str:
        array, column, row = self.target
        if not is_written and self.chance(0.65):
            array = self.pick(*sorted({"a", "b", "c"} - {array}))
            return self.say.element(array, self.subscript("i"), self.subscript("j"))
        if self.chance(0.2) or ("i" in column and "i" not in self.indices):
            column = self.subscript("i")
        if not self.is_claimed and (self.chance(0.15) or "j" not in self.indices):
            row = self.subscript("j")
        return self.say.element(array, column, row)

    def value(self) -> str:
        terms = [self.element() for _ in range(self.random.randint(1, 3))]
        if self.indices and self.chance(0.4):
            terms.append("3 * " + self.pick(*self.indices))
        if self.has_t and self.chance(0.7):
            terms.append("t")
        if not self.is_claimed and self.chance(0.06):
            terms.append(self.pick("s", "top", "t", "last"))
        return self.say.call("iand", " + ".join(terms), "255")

    def test(self) -> str:
        return f"{self.element()} > {self.pick('20', '128', '250')}"

    def statement(self) -> Lines:
        say = self.say
        kind = self.random.random()
        if kind < 0.5:
            return [say.assign(self.element(is_written=True), self.value())]
        if kind < 0.62:
            line = say.assign("t", self.value())
            self.has_t = True
            return [line]
        if kind < 0.7:
            return [say.assign("s", "s + " + self.value())]
        if kind < 0.74:
            return [say.assign("top", say.call("max", "top", self.element()))]
        if kind < 0.77:
            element = self.element()
            return say.branch(f"{element} > top", [say.assign("top", element)])
        if kind < 0.8:
            operator = "ieor" if self.is_claimed else self.pick("ieor", "ior")
            return [say.assign("bits", say.call(operator, "bits", self.value()))]
        if kind < 0.87 and not self.is_claimed:
            return [say.assign("last", self.pick("1", self.value()))]
        if kind < 0.9 and len(self.indices) > 1:
            return say.branch(self.test(), [self.pick(say.EXIT, say.CYCLE, say.CYCLE)])
        had_t, test = self.has_t, self.test()
        body = self.statement()
        self.has_t = had_t
        return say.branch(test, body)

    def statements(self, most: int) -> Lines:
        return [x for _ in range(self.random.randint(1, most)) for x in self.statement()]

    def values(self, index: str) -> Range:
        if index == "k":
            return Range("1", self.pick("2", "3", "d"))
        size = "n" if index == "i" else "m"
        choices = [Range("1", size)] * 6
        choices += [Range("2", f"{size} - 1"), Range(size, "1", -1), Range("1", size, 2)]
        choices += [Range(size, "2", -3), Range("1", "18"), Range("2", "d")]
        if self.indices:
            outer = self.indices[0]
            choices += [Range("1", outer), Range(outer, size), Range("1", self.say.lookup(outer))]
        return self.random.choice(choices)

    def loop(self, indices: list[str]) -> Lines:
        index, *inner = indices
        values, had_t = self.values(index), self.has_t
        self.indices.append(index)
        if inner:
            body = self.statements(1) if self.chance(0.2) else []
            body += self.loop(inner)
            body += self.statements(1) if self.chance(0.2) else []
        else:
            body = self.statements(3)
        self.indices.pop()
        self.has_t = had_t
        return self.say.loop(index, values, body)

    def nest(self) -> Lines:
        orders = ["ji"] * 5 + ["j", "jik", "jki"] + ([] if self.is_claimed else ["ij", "ij", "kji"])
        column = self.pick(*["i"] * 5, "2 * i", "i + 1", "n + 1 - i")
        self.target = (self.pick("a", "b", "c"), column, "j")
        return self.loop(list(self.pick(*orders)))

    def section(self, array: str) -> str:
        columns = self.pick("1:n", "1:n", "2:n+1", "0:n-1", "n:1:-1", "1:2*n:2", "1+d:n+d")
        return self.say.element(array, columns, self.pick("1:m", "1:m", "2:m+1", "m:1:-1"))

    def array_statement(self) -> Lines:
        x, y, z = (self.section(self.pick("a", "b", "c")) for _ in range(3))
        one, other = (self.pick("a", "b", "c") for _ in range(2))
        at = self.say.element
        return self.random.choice(
            [
                [f"{x} = iand({y} + {z} + 1, 255)"],
                [f"{x} = {y}"],
                [f"{at(one, ':', ':')} = {self.pick('0', '7', at(other, ':', ':'))}"],
                [f"where ({y} > 100) {x} = {z}"],
                [f"forall (i = 1:n, j = 1:m) {at(one, 'i', 'j')} = {at(other, 'i + 1', 'j - d')}"],
                [f"s = s + sum({x})"],
                [f"top = {self.pick('maxval', 'minval')}({x} - {y})"],
                [f"last = count({x} > {y})"],
                [f"if ({self.pick('any', 'all')}({x} > 254)) bits = bits + 1"],
                self.say.loop(
                    "j",
                    Range("1", "m"),
                    [f"{at(one, '1:n', 'j')} = {at(other, '2:n+1', self.pick('j', 'j - 1'))}"],
                ),
            ]
        )

    def part_of_kernels(self) -> Lines:
        if isinstance(self.say, Fortran) and self.chance(0.3):
            return self.array_statement()
        return self.statements(2) if self.chance(0.15) else self.nest()

    def body(self) -> tuple[Lines, list[str]]:
        """Returns the construct, and the scalars that have a defined value after it."""
        say, reduced = self.say, ["s", "top", "bits"]
        if self.is_claimed:
            xor = "ieor" if isinstance(say, Fortran) else "^"
            levels = self.pick("", "", " gang", " gang vector")
            clauses = f"private(t, i, k) reduction(+:s) reduction(max:top) reduction({xor}:bits)"
            loop = [say.directive(f"loop independent{levels} {clauses}"), *self.nest()]
            return say.construct(
                self.pick("kernels", "parallel") + " copy(s, top, bits)", loop
            ), reduced
        if self.chance(0.15):
            loop = [say.directive("loop auto"), *self.nest()]
            return say.construct("parallel copy(s, top, bits, t, last)", loop), [*reduced, "last"]
        parts = [x for _ in range(self.random.randint(1, 2)) for x in self.part_of_kernels()]
        if self.chance(0.1):
            parts = say.loop("step", Range("1", "2"), parts)
        others = [
            x for x in SCALARS if x not in reduced and self.chance(0.7 if x == "last" else 0.15)
        ]
        return say.construct("kernels", parts), reduced + others


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    files: dict[str, Lines] = {
        name: [] for name in ["nests.c", "nests_f.f90", "in_order.c", "in_order_f.f90"]
    }
    declarations, rows = ['#include "tests/loops/generated/nests.h"'], []
    for seed in range(options.first_seed, options.first_seed + options.count):
        nest = Nest(seed)
        suffix = "_f.f90" if isinstance(nest.say, Fortran) else ".c"
        body, results = nest.body()
        files["nests" + suffix] += nest.say.routine(f"nest_{seed}", body, results)
        plain = nest.say.routine(f"in_order_{seed}", body, results)
        files["in_order" + suffix] += [x for x in plain if nest.say.directive("") not in x]
        declarations.append(f"Routine nest_{seed}, in_order_{seed};")
        rows.append(f"{{{seed}, {int(nest.may_alias)}, nest_{seed}, in_order_{seed}}},")
    declarations.append(f"const int kNestCount = {options.count};")
    files["table.c"] = [*declarations, "const struct Nest kNests[] = {", *rows, "};"]
    for name, lines in files.items():
        (options.folder / name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
