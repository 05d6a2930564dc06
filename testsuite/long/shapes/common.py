# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints a program of random kernels, each of which is called at several sizes."""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Case:
    parameters: str  # They follow `int m, int n, int depth`.
    body: str
    arrays: str  # Declares the other arguments, from m, n and depth.
    arguments: str
    results: str  # Prints them.


def print_program(kinds: list[Callable[[random.Random], Case]]) -> None:
    print('#include "test.h"\n#include <math.h>\n#include <string.h>')
    print("#ifndef __FLT16_MAX__\n#define _Float16 float\n#endif")
    calls = ""
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        dice = random.Random(seed)
        case = dice.choice(kinds)(dice)
        print(f"""__attribute__ ((noipa)) void
kernel_{seed} (int m, int n, int depth, {case.parameters}) {{ {case.body} }}
__attribute__ ((noipa)) static void call_{seed} (int m, int n, int depth) {{ {case.arrays}
kernel_{seed} (m, n, depth, {case.arguments}); printf ("kernel {seed} "); {case.results} }}""")
        for _ in range(dice.randint(1, 3)):
            sizes = (
                dice.choice([1, 2, 7, 16, 48, dice.randint(33, 150), 67, 135]) for _ in "mnk"
            )
            calls += f"call_{seed} ({', '.join(map(str, sizes))});\n"
    print(f"int main (void) {{ {calls} }}")
