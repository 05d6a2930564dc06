#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints contractions of every type, and chains of sweeps, for seeds FIRST to LAST."""

import random

from common import Case, print_program

# A type, the range of its values, and how one is used.  Some ranges have only the extremes,
# which would saturate a narrow sum.
INTEGERS = [
    ("int8_t", "-128, 128", "{}"),
    ("int8_t", "-128.9, -128", "{}"),
    ("uint8_t", "0, 256", "{}"),
    ("uint8_t", "255, 256", "{}"),
    ("uint8_t", "0, 256", "({} - 128)"),
    ("uint8_t", "0, 256", "(({} >> 4) - 8)"),
    ("int16_t", "-32768, 32768", "{}"),
    ("int16_t", "-32768.9, -32768", "{}"),
    ("uint16_t", "0, 65536", "({} / 2)"),
    ("uint16_t", "0, 65536", "(unsigned) {}"),
]
FLOATS = [
    ("float", "-1, 1", "{}"),
    ("float", "-1, 1", "({} * 0.3f)"),
    ("_Float16", "-9, 9", "(float) {}"),
    ("_Float16", "-1e-4, 1e-4", "(float) {}"),
    ("uint16_t", "0x3c00, 0x4100", "((union {{ unsigned u; float f; }}){{ {} << 16 }}).f"),
    ("int8_t", "-128, 128", "({} * scale[k / 8])"),
    ("double", "-1, 1", "{}"),
]
SUMS = [
    "{sum} s = 0; for (int k = {first}; k < depth; k++) {test} s += {term}; {place} = {finish};",
    "{sum} s = {place}; for (int k = {first}; k < depth; k++) {test} s += {term}; {place} = s;",
    "{sum} s = 1; for (int k = {first}; k < depth; k++) {test} s += {term}; {place} += {finish};",
    "{sum} s = 0, t = 0; for (int k = {first}; k < depth; k++) {test} s += {term}, t += {other};"
    " if (s > t) {place} = s;",
    "{place} = 0; for (int k = {first}; k < depth; k++) {test} {place} += {term};",
]
FLAT = "for (int i = 0; i < all; i++) {} = {};"
SWEEPS = [FLAT] * 4 + [
    "for (int i = 2; i < all - 1; i++) {} = {};",
    "for (int i = 0; i < all - 5; i++) {} = {};",
    "for (int r = 0; r < m; r++) {{ int s = 0; for (int j = 0; j < n; j++) s += a[r * n + j] > 0;"
    " for (int j = 0; j < n; j++) {{ int i = r * n + j; {} = s % 3 + ({}); }} }}",
]
BORDERS = [
    "if (j + k % 3 > 0 && j + k % 3 < n)",
    "if (j - k < n / 2 && k != 5)",
    "if (i + k > 1 && j > 0)",
    "if (j * 2 != k)",
]


def contraction(dice: random.Random) -> Case:
    is_whole = dice.random() < 0.5
    left, right = (dice.choice(INTEGERS if is_whole else FLOATS) for _ in range(2))
    x = left[2].format(dice.choice(["a[i * depth + k]"] * 3 + ["a[k * m + i]"]))
    y = right[2].format(dice.choice(["b[k * n + j]", "b[j * depth + k]"]))
    result = "unsigned" if is_whole else dice.choice(["float", "float", "_Float16", "double"])
    body = dice.choice(SUMS).format(
        sum="unsigned" if is_whole else "float",
        first=dice.choice([0, 0, 0, 1]),
        test=dice.choice(BORDERS) if dice.random() < 0.25 else "",
        term=f"{x} * {y}",
        other=dice.choice([f"{y} * {x}", f"{x} * {x}", f"{y} * {y}", y]),
        place=dice.choice(["c[i * n + j]"] * 3 + ["c[j * m + i]"]),
        finish=dice.choice(["s", "s > 9 ? s : s / 4"]),
    )
    if dice.random() < 0.25:
        body = body.replace("c[j * m + i]", "c[i * n + j]")
        body += "last = last * 3 + (c[i * n + j] > 2); c[i * n + j] = last % 7;"
    end = dice.choice(["n"] * 5 + ["(i < n ? i : n)"])
    return Case(
        f"{result} *c, const {left[0]} *a, const {right[0]} *b, const float *scale",
        f"for (int i = 0; i < m; i++) {{ unsigned last = 1;"
        f"for (int j = 0; j < {end}; j++) {{ {body} }} }}",
        f"""{result} *c = TEST_ARRAY ({result}, m * n, 0, 9);
{left[0]} *a = TEST_ARRAY ({left[0]}, m * depth, {left[1]});
{right[0]} *b = TEST_ARRAY ({right[0]}, n * depth, {right[1]});""",
        "c, a, b, TEST_ARRAY (float, (depth + 7) / 8, 0, 1)",
        "TEST_PRINT (c, m * n);",
    )


def chain(dice: random.Random) -> Case:
    """Its temporaries may be read again, shifted, or after they were last written."""
    element = dice.choice(["float", "_Float16", "short"])
    lines = [f"int all = m * n; {element} *t = malloc (all * sizeof *t),"]
    lines.append("*u = calloc (all, sizeof *u);")
    sources = ["a[i]", "y[i]"]
    for target in ["t"] + dice.choices("tuy", k=dice.randint(1, 4)) + ["y"]:
        first, second = dice.choices(sources[-3:], k=2)
        value = dice.choice(["{} + {}", "{0} > 1 ? {1} : -{0}", "{} / 2 - {}"]).format(
            first, second
        )
        sweep = dice.choice(SWEEPS) if len(lines) > 2 else FLAT
        lines.append(sweep.format(f"{target}[i]", value))
        sources.append(dice.choice([f"{target}[i]"] * 5 + [f"{target}[all - 1 - i]"]))
    lines.append(dice.choice(["", "", "", "y[0] += t[all / 2];", 'test_print ("t", t, 2);']))
    return Case(
        f"{element} *y, const {element} *a",
        "\n".join(lines) + "free (t); free (u);",
        f"{element} *y = TEST_ARRAY ({element}, m * n, -9, 9);",
        f"y, TEST_ARRAY ({element}, m * n, -9, 9)",
        "TEST_PRINT (y, m * n);",
    )


if __name__ == "__main__":
    print_program([contraction] * 3 + [chain])
