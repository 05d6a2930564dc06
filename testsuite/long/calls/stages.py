#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints kernels whose loops have an ordered part, for seeds FIRST to LAST."""

import random

from generate import PARAMETERS, print_kernels

# Each advances a recurrence.  u stays finite, and p within [0, n * m).
STEERING = [
    "u += h;",
    "u = u * 0.999 + h;",
    "u += b[k]; if (u > 3) u -= 6;",
    "u = fmod (u + a[k], 5);",
    "r ^= r << 13; r ^= r >> 17; r ^= r << 5;",
    "r = r * 1664525 + 1013904223;",
    "phase += 7; if (phase >= 11) phase -= 11, p += p + 1 < n * m;",
    "p = p + limit < n * m ? p + limit : 0;",
    "if (b[k] > 0 && p + 1 < n * m) p++;",
    "flip = !flip;",
    "{ double t = u * 0.6 - v * 0.8; v = u * 0.8 + v * 0.6; u = t; }",
]
WORK = [
    "x += sin (u) * exp (-x * x);",
    "x = x / (1 + x * x) + (r >> 8) * 1e-8 + sqrt (u * u + v * v + 1);",
    "x += b[p] * cos (phase + x);",
    "for (int t = 0; t < 20; t++) x += b[p + t] * (t + phase) / 99;",
    "x = flip ? log (2 + x * x) : x / (3 + v * v);",
    "for (int t = 0; t < 30 && x * x < 4; t++) x = x * x + u / 9 - 1;",
    "x += b[r % m] / (1 + x * x);",
]
RESULTS = [
    "a[k] = x;",
    "a[k] += x;",
    "a[p] += x / 9;",
    "a[r % m] += x / 99; a[m + r % 7] -= x / 99;",
    "a[-1] += x; a[k] -= x / 9;",
    "total += x;",
    "if (x > 0.2) total -= x, a[k] = x;",
    "if (x > 0) { short *s = (short *) a + 4 * k; s[0] += 3; s[2] = s[1] ^ s[0]; }",
    "view->data[k] = x;",
]
# Each runs its body at most n * m times.
LOOPS = [
    "for (int i = 0; i < n * m; i++) {{ {} }}",
    "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) {{ {} }}",
    "for (int i = 0; i < n; i++) {{ u = 0.5, v = 1, r = 9; for (int j = 0; j < m; j++) {{ {} }} }}",
    "for (float s = 0; s < n * m / 2; s += 0.7f) {{ u += s * 1e-6; {} }}",
    "for (double s = n; s > 1; s -= 1.1) for (float w = 0; w <= limit / 2; w += 0.6f) {{ {} }}",
    "double s = 0; do {{ {} }} while ((s += 1.5) < view->rows * m);",
    "while (p < n * m / 2 && k < view->rows * m) {{ {} }}",
    "for (int i = 0; i < n * m; i++) {{ if (u > limit) break; {} }}",
    "for (int i = 0; i < n * m; i++) {{ {} if (p > 5 * limit) break; }}",
    "for (double s = 0; s < 3 + b[1] && k < n * m; s += 0.01) {{ {} }}",
]


def kernel(seed: int) -> tuple[str, bool]:
    dice = random.Random(seed)
    body = dice.sample(WORK, dice.randint(1, 3))
    extras = dice.sample(STEERING, dice.randint(0, 3)) + dice.sample(RESULTS, dice.randint(1, 2))
    for each in extras:
        body.insert(dice.randint(0, len(body)), each)
    lines = [
        f"static double kernel_{seed} ({PARAMETERS}) {{",
        "double total = 0, u = 0.25, v = 1, h = 1. / m; unsigned r = limit;",
        "int k = 0, p = 0, phase = 0; _Bool flip = 0;",
        dice.choice(LOOPS).format("\n".join(["double x = b[k];", *body, "k++;"])),
        "return total + u + v + r + k + p + phase + flip; }",
    ]
    return "\n".join(lines), False


if __name__ == "__main__":
    print_kernels(kernel)
