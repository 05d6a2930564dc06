#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints kernels whose loops make calls, for seeds FIRST to LAST."""

import random
import sys
from collections.abc import Callable

PARAMETERS = """int n, int m, int limit, double *a, double *b,
struct matrix *view, struct object *it, double (*f) (double)"""

# Each changes x, and keeps it finite.  The first kind may run on any thread.
PURE = [
    "x = bend (x);",
    "x += twice_waved (x);",
    "x = f (x);",
    "x = it->apply (x);",
    "x = it->methods->apply (x);",
    "x += look_up (i * 7 + {j});",
    "x += narrow (i, x) / 99.;",
    "x = rotate ((struct pair) {{ x, i }}, 0.5).second;",
    "x = bend (__real__ square (x + 0.5i));",
    "x += peek (b, i * m + {j});",
    "x += matrix_get (view, i, {j});",
    "x += triangle ((i + {j}) % 9);",
    "{{ unsigned own = i; x += rand_r (&own) % 8; }}",
    "x += memcmp (b + i * m, b, 16) > 0;",
    'x += strlen (&"a few letters"[i % 8]);',
    "for (int k = 0; k < 40; k++) x = cos (x) + k;",
    "for (int k = 0; k < 30 && x < 9; k++) x = x * x + 0.26;",
]
ORDERED = [
    "x = tick (x);",
    "x += rand () % 16;",
    "x += drand48 ();",
    'printf ("%a ", x);',
    "putchar ('a' + (x > 0));",
    'if (x > 1) fprintf (stdout, "%s%d", "at ", i);',
    "x += rand_r (&seed) % 8;",
    "x += peek (a, i * m + {j} - 1) / 4;",
    "x += peek (a, (i + 1) * m) / 4;",
    "accumulate (&total, x);",
    "total += x;",
    "if (i == 20) it->apply = wave;",
    "if (x > 1.9) x = opaque (x);",
    "if (limit < m) x = opaque (x);",
    "if ({j} >= limit) return -i;",
    "if (x > 2.9) return i;",
    "b[rand () % m] += 1;",
]
# Each stores x, or something of it, for iteration i.
OWN_ROW = [
    "a[i * m] = x;",
    "fill_row (a + i * m, m, x);",
    "add_row (a + i * m, m, x);",
    "it->methods->fill (a + i * m, m, x);",
    "halve (a + i * m, b + i * m, m);",
    "a[i * m] = x; qsort (a + i * m, m, 8, compare_doubles);",
    "{{ double t[m]; fill_row (t, m, x); t[3] = b[i];"
    " qsort (t, m, 8, compare_doubles); a[i * m] = t[1]; }}",
    "{{ double *t = malloc (m * 8); for (int k = 0; k < m; k++) t[k] = x * k;"
    " a[i * m] = t[i % m]; free (t); }}",
    "{{ double *t = calloc (m + i, 8); t[i] = x; add_row (t, m, x);"
    " a[i * m] = t[5]; free (t); }}",
]
SHARED_ROW = [
    "fill_row (a + i * m, m + 1, x);",
    "add_row (a + i * m - 1, m + 1, x);",
    "add_row (a, m, x);",
    "halve (a + i * m, a + (i - 1) * m, m);",
    "halve (a + i * m, b + i * m, m + 1);",
    "qsort (a + i * m, m + 2, 8, compare_doubles);",
    "qsort (a + i * m, m, 8, compare_by_table);",
    "{{ double *t = malloc (m * 8); if (!t) return 0; fill_row (t, m, x);"
    " a[i * m] = t[2]; free (t); }}",
    "{{ double *t = malloc (8); *t = x; if (kept) a[i * m] = *kept;"
    " free (kept); kept = t; }}",
]
ELEMENT = ["a[i * m + j] = x;", "matrix_set (view, i, j, x);"]
PRAGMAS = [
    "parallel for",
    "parallel for schedule (dynamic, 5)",
    "parallel for simd",
    "simd",
]


def changes(dice: random.Random, is_threaded: bool, column: str) -> list[str]:
    """A few statements that change x."""
    orderly = 0 if is_threaded else dice.choice([0, 0.2, 0.5])
    return [
        dice.choice(ORDERED if dice.random() < orderly else PURE).format(j=column)
        for _ in range(dice.randint(1, 3))
    ]


def kernel(seed: int) -> tuple[str, bool]:
    """The text of one kernel, and whether it has a pragma."""
    dice = random.Random(seed)
    is_threaded = dice.random() < 0.15
    body = ["double x = b[i * m];"]
    if dice.random() < 0.5:
        inner = ["double x = b[i * m + j];", *changes(dice, is_threaded, "j")]
        inner.insert(dice.randint(2, len(inner)), dice.choice(ELEMENT))
        body.append("for (int j = 0; j < m; j++) { " + "\n".join(inner) + " }")
    if len(body) == 1 or dice.random() < 0.3:
        body += changes(dice, is_threaded, "0")
        is_own = is_threaded or dice.random() < 0.7
        store = dice.choice(OWN_ROW if is_own else SHARED_ROW).format()
        body.insert(dice.randint(1, len(body)), store)
    lines = [
        f"static double kernel_{seed} ({PARAMETERS}) {{",
        "double total = 0, *kept = 0; unsigned seed = 1;",
        f"#pragma omp {dice.choice(PRAGMAS)}" if is_threaded else "",
        "for (int i = 0; i < n; i++) {",
        *body,
        "} free (kept); return total + seed; }",
    ]
    return "\n".join(lines), is_threaded


def print_kernels(make: Callable[[int], tuple[str, bool]]) -> None:
    for header in ("math.h", "stdio.h", "stdlib.h", "string.h", "calls.h"):
        print(f"#include <{header}>")
    listings = ""
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        text, is_threaded = make(seed)
        print(text)
        listings += f"{{ kernel_{seed}, {seed}, {int(is_threaded)} }}, "
    print(f"const struct listing listings[] = {{ {listings} {{ 0 }} }};")


if __name__ == "__main__":
    print_kernels(kernel)
