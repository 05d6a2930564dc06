#!/usr/bin/env python3
"""Prints kernels that follow chains of pointers under branches and joins.

Usage: generate.py FIRST LAST

The guard reads ahead what such a loop will load.  driver.c calls each kernel
on lists with null links, wherever the source itself follows none of those.
"""
# SPDX-License-Identifier: GPL-3.0-or-later

import random
import sys


class Kernel:
    def __init__(self, seed):
        self.random = random.Random(seed)
        # Few enough that the same load recurs on several paths.
        self.paths = [self.new_path() for _ in range(self.random.randint(1, 3))]

    def new_path(self):
        path = self.random.choice(["p", "q", "(mode & 4 ? p : q)"])
        for _ in range(self.random.randint(1, 3)):
            path = f"AT ({path})->{self.random.choice(['left', 'right'])}"
        return path

    def pointer(self):
        return self.random.choice([*self.paths, *self.paths, "chosen"])

    def number(self):
        return f"AT ({self.pointer()})->{self.random.choice(['count', 'flag'])}"

    def test(self):
        return self.random.choice([
            f"mode == {self.random.randint(0, 3)}", f"mode & {self.random.choice([1, 2])}",
            "i > 0", "i & 1", "in[i] & 1", self.pointer(), self.number(),
            f"{self.number()} > 1", f"mode > 1 && {self.number()}",
            f"!{self.pointer()} || {self.number()}",
        ])

    def block(self, depth):
        count = self.random.randint(1, 2 if depth else 4)
        return "{ " + " ".join(self.statement(depth) for _ in range(count)) + " }"

    def statement(self, depth):
        inner = depth + 1
        leaves = [
            lambda: f"v += {self.number()};",
            lambda: f"v += AT ({self.pointer()})->table[in[i] & 3];",
            lambda: f"chosen = {self.random.choice(self.paths)};",
            lambda: f"if ({self.test()}) {self.random.choice(['continue', 'break'])};",
        ]
        nested = [
            lambda: f"if ({self.test()}) {self.block(inner)}",
            lambda: f"if ({self.test()}) {self.block(inner)} else {self.block(inner)}",
            lambda: f"for (int j = 0; j < {self.number()}; j++) {self.block(inner)}",
        ]
        return self.random.choice(leaves + nested * (2 - depth))()

    def body(self):
        return (f"for (long i = 0; i < n; i++) {{ int v = 0; const node *chosen = p;\n"
                f"  {self.block(0)}\n  out[i] = v; }}")


def main():
    seeds = range(int(sys.argv[1]), int(sys.argv[2]) + 1)
    for seed in seeds:
        print(f"static void NAME ({seed}) (PARAMETERS)\n{{ {Kernel(seed).body()} }}")
    print("kernel *const NAME (all)[] = {", *(f"NAME ({seed})," for seed in seeds), "0 };")


main()
