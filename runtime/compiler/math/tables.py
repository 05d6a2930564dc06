#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints tables.def: the constants and polynomials of the GPU's math.

Each polynomial is the shortest least-squares fit, at Chebyshev's points, whose
error is within its allowance.  It needs mpmath.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from mpmath import mp

mp.dps = 100
Real = Any
POINTS = 200


@dataclass
class Fit:
    """TARGET on an interval.  WEIGHT turns its error into a relative one of
    the whole function, which may be 2 ** -(digits + GUARD)."""

    name: str
    what: str
    lower: Real
    upper: Real
    target: Callable[[Real], Real]
    weight: Callable[[Real], Real]
    guard: float = 1.5


def odd(name: str, what: str, function: Callable[[Real], Real], limit: Real) -> Fit:
    """P, where function (x) = x + x ** 3 * P (x * x)."""

    def ratio(square: Real) -> Real:
        return function(mp.sqrt(square)) / mp.sqrt(square)

    return Fit(
        name,
        f"{what} (x) = x + x^3 P (x^2)",
        0,
        limit**2,
        lambda q: (ratio(q) - 1) / q,
        lambda q: q / ratio(q),
    )


def tangent(
    name: str, what: str, function: Callable[[Real], Real], lower: Real, upper: Real
) -> Fit:
    """P, where function (x) = x + x * x * P (x)."""
    return Fit(
        name,
        f"{what} (x) = x + x^2 P (x)",
        lower,
        upper,
        lambda x: (function(x) - x) / x**2,
        lambda x: x**2 / function(x),
    )


def scaled_erfc(t: Real) -> Real:
    x = 4 * (1 + t) / (1 - t)
    return (1 + 2 * x) * mp.exp(x * x) * mp.erfc(x)


def fits(digits: int) -> list[Fit]:
    root = mp.sqrt(2)
    erf_limit, erfc_limit = (4, 10.25) if digits == 24 else (6, 27.5)
    return [
        tangent("EXPM1", "expm1", mp.expm1, -0.35, 0.35),
        tangent("LOG1P", "log1p", mp.log1p, root / 2 - 1, root - 1),
        Fit(
            "ATANH",
            "atanh (x) = x + x^3 / 3 + x^5 P (x^2)",
            0,
            mp.mpf(0.1716) ** 2,
            lambda q: (mp.atanh(mp.sqrt(q)) / mp.sqrt(q) - 1 - q / 3) / q**2,
            lambda q: q**2,
            9 if digits == 24 else 12,
        ),
        odd("SIN", "sin", mp.sin, mp.mpf(0.79)),
        Fit(
            "COS",
            "cos (x) = 1 + x^2 P (x^2)",
            0,
            mp.mpf(0.79) ** 2,
            lambda q: (mp.cos(mp.sqrt(q)) - 1) / q,
            lambda q: q / mp.cos(mp.sqrt(q)),
        ),
        odd("ASIN", "asin", mp.asin, mp.mpf(0.5)),
        odd("ATAN", "atan", mp.atan, mp.mpf(1)),
        Fit(
            "ERF",
            "erfc (x) = exp (-x - x P (x))",
            0,
            erf_limit,
            lambda x: -mp.log(mp.erfc(x)) / x - 1,
            lambda x: x * mp.erfc(x) / mp.erf(x),
            1,
        ),
        Fit(
            "ERFC",
            "(1 + 2 x) exp (x^2) erfc (x) = 1 + P ((x - 4) / (x + 4))",
            -1,
            mp.mpf(erfc_limit - 4) / (erfc_limit + 4),
            lambda t: scaled_erfc(t) - 1,
            lambda t: 1 / scaled_erfc(t),
        ),
        Fit(
            "RCBRT",
            "1 / cbrt (x) = P (x), to 8 bits",
            root / 4,
            2 * root,
            lambda x: 1 / mp.cbrt(x),
            mp.cbrt,
            8 - digits,
        ),
    ]


def fitted(index: int, digits: int) -> list[Real]:
    fit = fits(digits)[index]
    middle, radius = mp.mpf(fit.upper + fit.lower) / 2, (fit.upper - fit.lower) / 2
    points = [middle + radius * mp.cospi((i + 0.5) / POINTS) for i in range(POINTS)]
    weights = [fit.weight(x) for x in points]
    goal = [w * fit.target(x) for w, x in zip(weights, points)]
    columns: list[list[Real]] = []
    while True:
        columns.append([w * x ** len(columns) for w, x in zip(weights, points)])
        normal = mp.matrix([[mp.fdot(a, b) for a in columns] for b in columns])
        found = list(mp.lu_solve(normal, [mp.fdot(a, goal) for a in columns]))
        error = max(abs(mp.fdot(row, found) - y) for row, y in zip(zip(*columns), goal))
        if error < 2 ** -(digits + fit.guard):
            return found


def rounded(value: Real, digits: int) -> Real:
    with mp.workprec(digits):
        return +value


def pieces(value: Real, digits: int) -> list[Real]:
    found: list[Real] = []
    for _ in range(3):
        found.append(rounded(value - sum(found), digits))
    return found


def print_rows(words: list[str]) -> None:
    rows = [", ".join(words[i : i + 2]) for i in range(0, len(words), 2)]
    print("  (" + ",\n   ".join(rows), end=")")


def print_table(name: str, what: str, make: Callable[[int], list[Real]]) -> None:
    print(f"\n/* {what}.  */\nMATH_TABLE ({name},")
    for digits, end in (24, ","), (53, ")"):
        words = [float(rounded(value, digits)).hex() for value in make(digits)]
        print_rows([word.replace("0000000p", "p") for word in words])
        print(end)


def main() -> None:
    print("/* Made by tables.py.\n   SPDX-License-Identifier: GPL-3.0-or-later\n")
    print("   MATH_TABLE (NAME, (floats), (doubles)): three numbers that add up to a")
    print("   constant, or a polynomial's coefficients from the lowest.  */")
    for name, what, value in [
        ("LN_2", "log (2)", mp.log(2)),
        ("LOG10_2", "log10 (2)", mp.log10(2)),
        ("LOG10_E", "log10 (e)", mp.log10(mp.e)),
        ("HALF_PI", "pi / 2", mp.pi / 2),
        ("THIRD", "1 / 3", mp.mpf(1) / 3),
    ]:
        print_table(name, what, partial(pieces, value))
    for index, fit in enumerate(fits(24)):
        print_table(fit.name, fit.what, partial(fitted, index))


if __name__ == "__main__":
    main()
