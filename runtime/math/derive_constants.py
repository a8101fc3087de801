#!/usr/bin/env python3
"""Derives the constants and polynomials of the device's mathematics, and prints constants.h.

Usage: runtime/math/derive_constants.py >runtime/math/constants.h
       tools/lint --fix-format runtime/math
"""

from __future__ import annotations

import decimal
import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

Function = Callable[[Decimal], Decimal]

decimal.getcontext().prec = 120
ONE = Decimal(1)
POINTS = 200  # Where a fit is judged.
TABLE_WORDS = 20  # Enough for the largest double.


def series(first: Decimal, ratio: Callable[[int], Decimal]) -> Decimal:
    """Sums until nothing changes; term n is the one before it times ratio(n)."""
    total, term, n = first, first, 1
    while total + (term := term * ratio(n)) != total:
        total, n = total + term, n + 1
    return total


def atan_ratio(z: Decimal) -> Decimal:
    """Returns atan(x) / x for z = x², by Euler's series."""
    return series(1 / (1 + z), lambda n: 2 * n * z / ((2 * n + 1) * (1 + z)))


def asin_ratio(z: Decimal) -> Decimal:
    return series(ONE, lambda n: z * (2 * n - 1) ** 2 / (2 * n * (2 * n + 1)))


def sin_ratio(z: Decimal) -> Decimal:
    return series(ONE, lambda n: -z / (2 * n * (2 * n + 1)))


def cos(z: Decimal) -> Decimal:
    return series(ONE, lambda n: -z / (2 * n * (2 * n - 1)))


def log_ratio(z: Decimal) -> Decimal:
    """Returns 2 atanh(u / 2) / u for z = u²."""
    return series(ONE, lambda n: z * (2 * n - 1) / (4 * (2 * n + 1)))


def pi() -> Decimal:
    return 4 * atan_ratio(ONE)


ROOT_PI = pi().sqrt()


def erf_ratio(z: Decimal) -> Decimal:
    return series(2 / ROOT_PI / z.exp(), lambda n: 2 * z / (2 * n + 1))


def scaled_erfc(x: Decimal) -> Decimal:
    """Returns exp(x²) erfc(x); for a large x, by Laplace's continued fraction."""
    if x < 8:
        return (x * x).exp() * (1 - x * erf_ratio(x * x))
    fraction = x
    for n in range(200, 0, -1):
        fraction = x + n / (2 * fraction)
    return 1 / (ROOT_PI * fraction)


def rounded(x: Decimal, bits: int) -> Decimal:
    unit = Decimal(2) ** (math.frexp(x)[1] - bits)
    return (x / unit).to_integral_value() * unit


def pieces(x: Decimal, *widths: int) -> list[Decimal]:
    """Returns numbers of those many bits, whose sum is as near to x as can be."""
    result: list[Decimal] = []
    for bits in widths:
        result.append(rounded(x - sum(result), bits))
    return result


def solve(rows: list[list[Decimal]]) -> list[Decimal]:
    """Solves linear equations, each of which ends with its right-hand side."""
    for i in range(len(rows)):
        rows[i:] = sorted(rows[i:], key=lambda row: -abs(row[i]))
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot)] for row in rows]
        rows[i] = pivot
    return [row[-1] for row in rows]


def dot(a: list[Decimal], b: list[Decimal]) -> Decimal:
    return sum((x * y for x, y in zip(a, b)), Decimal(0))


def least_squares(rows: list[list[Decimal]]) -> list[Decimal]:
    columns = [list(column) for column in zip(*rows)]
    return solve([[dot(a, b) for b in columns] for a in columns[:-1]])


@dataclass(frozen=True)
class Fit:
    """whole(x) ≈ known(x) + x^power p(x) between `low` and `high`, with a small relative error."""

    name: str
    meaning: str
    whole: Function
    known: Function
    power: int
    low: float
    high: float
    count: int

    def derive(self, bits: int) -> tuple[list[Decimal], Decimal]:
        """Returns p's coefficients and the largest error.

        Least squares at Chebyshev's points come close to the best polynomial. The coefficients are
        rounded one at a time, so that the later ones make up for the earlier.
        """
        rows = []
        for i in range(POINTS):
            share = (1 - math.cos(math.pi * (i + 0.5) / POINTS)) / 2
            x = Decimal(self.low + (self.high - self.low) * share)
            whole = self.whole(x)
            terms = [x ** (self.power + n) for n in range(self.count)]
            rows.append([value / whole for value in [*terms, whole - self.known(x)]])
        coefficients = []
        for _ in range(self.count):
            coefficients.append(rounded(least_squares(rows)[0], bits))
            rows = [[*row[1:-1], row[-1] - coefficients[-1] * row[0]] for row in rows]
        return coefficients, max(abs(row[0]) for row in rows)


def fits(double: bool, erfc_centre: int) -> list[Fit]:
    def one(_: Decimal) -> Decimal:
        return ONE

    def erfc_factor(t: Decimal) -> Decimal:
        x = erfc_centre * (1 + t) / (1 - t)
        return (1 + 2 * x) * scaled_erfc(x)

    def terms(for_double: int, for_float: int) -> int:
        return for_double if double else for_float

    # Each range is a little wider than in theory, since reductions round.
    r, eighth, u = 0.3467, 0.62 if double else 0.63, 0.1178
    erfc_end = 27.3 if double else 10.1
    t = (erfc_end - erfc_centre) / (erfc_end + erfc_centre)
    return [
        Fit(
            "kExp",
            "(e^x - 1) / x = 1 + x p(x)",
            lambda x: (x.exp() - 1) / x,
            one,
            1,
            -r,
            r,
            terms(10, 5),
        ),
        Fit("kLog", "2 atanh(x/2) / x = 1 + x^2 p(x^2)", log_ratio, one, 1, 0, u, terms(7, 3)),
        Fit(
            "kPreciseLog",
            "The same = 1 + x^2/12 + x^4 p(x^2)",
            log_ratio,
            lambda z: 1 + z / 12,
            2,
            0,
            u,
            terms(7, 3),
        ),
        Fit("kSin", "sin(x) / x = 1 + x^2 p(x^2)", sin_ratio, one, 1, 0, eighth, terms(6, 3)),
        Fit("kCos", "cos(x) = 1 + x^2 p(x^2)", cos, one, 1, 0, eighth, terms(7, 4)),
        Fit("kAtan", "atan(x) / x = 1 + x^2 p(x^2)", atan_ratio, one, 1, 0, 1, terms(20, 8)),
        Fit("kAsin", "asin(x) / x = 1 + x^2 p(x^2)", asin_ratio, one, 1, 0, 0.25, terms(12, 5)),
        Fit("kErf", "erf(x) / x = 1 + p(x^2)", erf_ratio, one, 0, 0, 1, terms(12, 7)),
        Fit(
            "kErfc",
            "(1 + 2x) e^(x^2) erfc(x) = 1 + p(t)",
            erfc_factor,
            one,
            0,
            -1,
            t,
            terms(22, 10),
        ),
    ]


def print_constants(name: str, bits: int, exponent_bits: int) -> None:
    def array(constant: str, values: list[Decimal]) -> None:
        literals = []
        for value in values:
            digits, exponent = float(value).hex().split("p")
            literals.append(f"{digits.rstrip('0').rstrip('.')}p{exponent}")
        kind = f"std::array<{name}, {len(values)}>"
        print(f"static constexpr {kind} {constant} = {{{', '.join(literals)}}};")

    ln2, ln10 = Decimal(2).ln(), Decimal(10).ln()
    erfc_centre = 4 if name == "double" else 2
    print(f"template <>\nstruct Constants<{name}> {{")
    print("// Any exponent times the first part is exact.")
    array("kLn2", pieces(ln2, bits - exponent_bits, bits))
    array("kLn10", pieces(ln10, bits, bits))
    array("kLog2E", pieces(1 / ln2, bits, bits))
    array("kLog10E", pieces(1 / ln10, bits, bits))
    array("kTwelfth", pieces(ONE / 12, bits, bits))
    array("kHalfPi", pieces(pi() / 2, bits, bits, bits))
    array("kTwoOverPi", pieces(2 / pi(), bits))
    print("// For erfc, t = (x - centre) / (x + centre).")
    array("kErfcCentre", [Decimal(erfc_centre)])
    for fit in fits(name == "double", erfc_centre):
        coefficients, error = fit.derive(bits)
        print(f"\n// {fit.meaning}, within 2^{math.log2(error):.1f}.")
        array(fit.name, coefficients)
    print("};\n")


def print_bits_of_two_over_pi() -> None:
    with decimal.localcontext() as context:
        context.prec = 20 * TABLE_WORDS + 20
        bits = int(2 ** (64 * (TABLE_WORDS - 1)) * 2 / pi())
    words = [f"0x{bits >> 64 * i & 2**64 - 1:016x}" for i in reversed(range(TABLE_WORDS))]
    print("// 2/pi, with the binary point after the first word.")
    print(f"inline constexpr std::array<uint64_t, {TABLE_WORDS}> kTwoOverPiBits = {{")
    print(", ".join(words) + "};\n")


def main() -> None:
    guard = "RUNTIME_MATH_CONSTANTS_H_"
    print("// Written by derive_constants.py. A constant is the sum of its array; a")
    print("// polynomial p starts with its constant term, and its error is relative.\n")
    print(f"#ifndef {guard}\n#define {guard}\n\n#include <array>\n#include <cstdint>\n")
    print("namespace libacc::math {\n\ntemplate <typename T>\nstruct Constants;\n")
    print_constants("double", 53, 11)
    print_constants("float", 24, 8)
    print_bits_of_two_over_pi()
    print(f"}}  // namespace libacc::math\n\n#endif  // {guard}")


if __name__ == "__main__":
    main()
