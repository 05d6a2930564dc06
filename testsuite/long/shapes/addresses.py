#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints loops whose addresses may or may not collide, for seeds FIRST to LAST."""

import random

from common import Case, print_program

# Each sets at[r] for r up to m, within [0, 9 m].
STARTS = [
    "r ? at[r - 1] + (int) test_uniform (0, 9) : 0",
    "r ? at[r - 1] + (int) test_uniform (4, 9) : 0",
    "r == m / 2 ? 0 : 8 * r",
    "r == m - 1 && r ? 8 * r - 9 + (r == 1) : 8 * r",
    "8 * (m - r)",
    "test_uniform (0, 9 * m)",
    "8 * (r / 2)",
]
HEAVY = "sqrt (x*x + 1) / (2 + x*x * (x + r) * (x + r)) + x * (0.5 + x*x / (9 + x*x*x*x))"
PARTS = [
    "for (int k = at[r]; k < at[r + 1]; k++) {{ double x = b[k]; {} }}",
    "for (int j = 0; j < count[r]; j++) {{ int k = at[r] + j; double x = b[j]; {} }}",
    "for (int k = at[r + 1] - 1; k >= at[r]; k--) {{ double x = r; {} }}",
    "if (count[r] > 2) for (int j = 0; j < 40; j++) {{ int k = at[r] + j / 8; double x = j; {} }}",
    "int k = at[r]; double x = b[k]; for (int j = 0; j < n; j++) x = x / 3 + b[j % 9]; {}",
    "int k = at[r]; double x = b[r]; x = " + HEAVY + "; x = " + HEAVY + "; {}",
]
UPDATES = [
    "a[k] = x + r;",
    "a[k] = a[k] / 2 + x;",
    "a[k] += x; c[k] = c[k] * 3 + r;",
    "a[k + 1] = a[k] / 2 + x;",
    "a[k] += x; total += c[k]++;",
    "a[k] = x; c[r] += k;",
    "a[k] -= x; c[k / 2] = r;",
    "if (x > 0) a[k] = a[k] / 3 + r;",
    "a[k] += x; at[m + 1] = k;",
]


def parts(dice: random.Random) -> Case:
    loop = f"for (int r = 0; r < m; r++) {{ {dice.choice(PARTS).format(dice.choice(UPDATES))} }}"
    steps, most = dice.choice(["", "for (int t = 0; t < 3; t++)"]), dice.choice([5, 10])
    return Case(
        "double *a, unsigned *c, const double *b, int *at, const int *count",
        f"unsigned total = 0; {steps} {loop} c[0] += total;",
        f"""int all = 9 * m + 10, *at = TEST_ZEROS (int, m + 2);
double *a = TEST_ARRAY (double, all, -1, 1); unsigned *c = TEST_ZEROS (unsigned, all);
for (int r = 0; r <= m; r++) at[r] = {dice.choice(STARTS)};""",
        f"a, c, TEST_ARRAY (double, all, -1, 1), at, TEST_ARRAY (int, m, -1, {most})",
        "TEST_PRINT (a, all); TEST_PRINT (c, all);",
    )


def rows(dice: random.Random) -> Case:
    """The rows may leave gaps, overlap, or need their counters."""
    places = ["i * n + j"] * 5 + ["i * n + j + 1", "(m - i) * n - j", "i * (n + 1) + j", "j", "3"]
    to, first, second = dice.choices(places, k=3)
    value = dice.choice(["{} + {}", "{0} > 9 ? {1} : {0}", "{} - {} + j", "{} ^ {}"])
    start = dice.choice([0, 0, 0, 1])
    element = dice.choice(["uint8_t", "unsigned"])
    return Case(
        f"{element} *a, const {element} *b",
        f"""for (int i = {dice.choice([0, 1])}; i < m; i++)
for (int j = {start}; j < n + {start}; j++) {dice.choice(["", "", f"if (b[{first}] & 1)"])}
a[{to}] = {value.format(f"b[{first}]", f"a[{second}]")};""",
        f"int all = m * (n + 1) + 4; {element} *a = TEST_ARRAY ({element}, all, 0, 99);",
        f"a, TEST_ARRAY ({element}, all, 0, 99)",
        "TEST_PRINT (a, all);",
    )


def butterflies(dice: random.Random) -> Case:
    """The partners of one stage may lie in the next group."""
    partner = dice.choice(["h", "h", "h", "h + 1", "2 * h", "h - 1"])
    twiddles = "for (int o = 0; o < h; o++, w = w * 0.99f + 0.001f)"
    groups = "for (int g = 0; g < all; g += 2 * h)"
    loops = dice.choice(
        [f"float w = 1; {twiddles} {groups} {{", f"{groups} {{ float w = 1; {twiddles}"]
    )
    stages = dice.choice(["int h = 1; h < all; h *= 2", "int h = all / 2; h; h >>= 1"])
    return Case(
        "int all, float *z",
        f"""for ({stages}) {{ {loops} {{ float t = w * z[g + o + {partner}];
z[g + o + {partner}] = (z[g + o] - t) / 2; z[g + o] = (z[g + o] + t) / 2; }} }} }}""",
        "int all = 2 << m % 11; float *z = TEST_ARRAY (float, 2 * all, -1, 1);",
        "all, z",
        "TEST_PRINT (z, 2 * all);",
    )


def pixels(dice: random.Random) -> Case:
    """A pixel may start anywhere, be cut short by the end of memory, or meet the next."""
    last = dice.choice([3, 3, 3, 2, 4])
    fields = [f"{array}[4 * i + {{}}]" for array in "aab"]

    def field() -> str:
        return dice.choice(fields).format(dice.randint(0, last))

    test = dice.choice([" && ", " || "]).join(f"{field()} > 49" for _ in range(dice.randint(1, 3)))
    order = dice.sample(range(last + 1), dice.choice([last + 1, last + 1, last]))
    values = "".join(f"int v{at} = {field()} + {at};" for at in order)
    stores = "".join(
        f"a[4 * i + {at}] = {dice.choice([f'v{at}'] * 9 + [field()])};" for at in order
    )
    return Case(
        "uint8_t *a, const uint8_t *b",
        f"for (int i = 0; i < m * n; i++) if ({test}) {{ {values} {stores} }}",
        f"int all = 4 * m * n + {last - 3}; uint8_t *a = TEST_ARRAY (uint8_t, all, 0, 99);",
        "a, TEST_ARRAY (uint8_t, all, 0, 99)",
        "TEST_PRINT (a, all);",
    )


def cubes(dice: random.Random) -> Case:
    """Two planes or rows may be one, and a row that no loop reaches may be wild."""
    steps = ["", "", "", " - 1", " + 1"]

    def element(array: str) -> str:
        order = dice.choice(["zy"] * 6 + ["yz", "zz", "1y"])
        return array + "".join(f"[{index}{dice.choice(steps)}]" for index in order + "x")

    terms = " + ".join(element(dice.choice("abb")) for _ in range(dice.randint(1, 4)))
    loops = dice.sample(["z", "y"], 2)
    first = dice.choice(["1"] * 4 + [loops[0]])
    fault = dice.choice(
        ["", "", "", "a[1] = a[2];", "a[2][1] = a[1][2];", "a[1][1] = b[2][2] + 1;", "b[1] = a[1];"]
        + ["b[side + 2][0] = (double *) 8;", "b[side + 2] = (double **) 8;"]
    )
    return Case(
        "int side, double ***a, double ***b",
        f"""{dice.choice(["", "", "for (int t = 0; t < 3; t++)"])}
for (int {loops[0]} = 1; {loops[0]} <= side; {loops[0]}++)
for (int {loops[1]} = {first}; {loops[1]} <= side; {loops[1]}++) for (int x = 1; x <= n; x++)
{dice.choice(["", "", "", "if (y + z != 3)"])} {element("a")} = ({terms}) / 4;""",
        f"""int side = 1 + m % 23, row = n + 3, rows = side + 3, all = rows * rows * row;
double *cells = TEST_ARRAY (double, 2 * all, -1, 1), ***a = TEST_ZEROS (double **, 2 * rows);
double ***b = a + rows;
for (int z = 0; z < 2 * rows; z++) {{ a[z] = TEST_ZEROS (double *, rows);
for (int y = 0; y < rows; y++) a[z][y] = cells + (z * rows + y) * row; }} {fault}""",
        "side, a, b",
        "TEST_PRINT (cells, 2 * all);",
    )


def odometers(dice: random.Random) -> Case:
    """A wheel may start outside its range, or be tested against two limits."""
    kind = dice.choice(["int", "int", "unsigned", "size_t", "short"])
    start = dice.choice([0, 0, 1, 3])
    test = dice.choice(["++x == n", "++x >= n", "x++ >= n", "++x > n", "n <= ++x", "++x == 40"])
    carry = dice.choice(
        ["", "y++;", "y += 2;", "y = y * 3 + 1 & 63;", "if (++y == 20) y = 1, z++;", "z += b[y++];"]
    )
    turn = dice.choice(
        [f"if ({test}) {{ x = {start}; {carry} }}"] * 5
        + [f"if (x + 1 == n / 2) y++; if ({test}) x = {start};"]
        + [f"if (i + 1 < {end}) if ({test}) {{ x = {start}; {carry} }}" for end in ["all", "99"]]
    )
    work = dice.choice(
        ["a[i] = b[x] * y + z;", "a[x] = a[x] * 3 + b[i];", "a[i] += b[x + y] ^ z;"]
        + ["z += b[x] * y;"]
    )
    return Case(
        f"int all, {kind} x, unsigned *a, const unsigned *b",
        f"""unsigned y = 0, z = 0; for (int i = 0; i < all; i++) {{ {work} {turn} }}
{dice.choice(["a[0] += z;", "a[0] += x + 7 * y + 99 * z;"])}""",
        "int all = m * depth; unsigned *a = TEST_ARRAY (unsigned, 3 * all + 300, 0, 99);",
        f"all, {dice.choice([start, start, 'n / 2', 'n - 1', 'n'])}, a, "
        "TEST_ARRAY (unsigned, 3 * all + 300, 0, 99)",
        "TEST_PRINT (a, 3 * all + 300);",
    )


def paths(dice: random.Random) -> Case:
    """The generator's state may be read by the work, or lie in the results."""
    state = dice.choice(["own", "*seed", "*seed", "seed[i & 1]"])
    draw = dice.choice([f"({state} = {state} * 69069 + 1)"] * 3 + ["lrand48 ()"]) + " % 999 + 1"
    extra = dice.choice(
        ["", "", "", f"x += {state} & 3;", "seed[0] += x > 9;", "y[i] += u;", "ring[t] += t;"]
    )
    test = dice.choice(["", "", "if (i != t)", "if (u * u > 0)", "if (u > 500)"])
    end = dice.choice(["y[i] = x;", "total += x;", f"total -= y[i] = x + ({draw});"])
    return Case(
        "unsigned *seed, double *y, unsigned *ring",
        f"""unsigned own = 1; double total = -0.0; for (int i = 0; i < 4 * m; i++) {{ double x = i;
for (int t = 0; t < n; t++) {{ double u = {draw}, r = sqrt (log (u)); {extra}
double v = {draw}; {test} {dice.choice(["x", "x", "total"])} += r * cos (v); }} {end}
{dice.choice(["", "for (int j = 0; j < 40; j++) ring[200 + 40 * i + j] = ring[(own + j) % 99];"])}
}} y[0] += total + own;""",
        "double *y = TEST_ZEROS (double, 4 * m);"
        "unsigned *ring = TEST_ARRAY (unsigned, 160 * m + 200, 0, 99);",
        f"{dice.choice(['TEST_ZEROS (unsigned, 2)'] * 3 + ['ring + 5'])}, y, ring",
        "TEST_PRINT (y, 4 * m); TEST_PRINT (ring, 160 * m + 200);",
    )


if __name__ == "__main__":
    print_program([parts] * 6 + [rows, pixels, cubes, odometers, paths] * 2 + [butterflies])
