#!/usr/bin/env python3
"""Usage: generate.py FIRST LAST.  Prints the kernels of these seeds.

They have what make-nests cannot prove valid: negative bounds and strides,
counters that wrap, bit-fields, and arrays of unlike types that overlap.
driver.c drops the calls that turn out to be undefined.
"""

# SPDX-License-Identifier: GPL-3.0-or-later

import random
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field

# Each element type, with its kind as wild.h spells it, and its fields.
ELEMENTS = {
    "int8_t": ("1", ""),
    "uint8_t": ("1", ""),
    "short": ("2", ""),
    "uint16_t": ("2", ""),
    "int": ("4", ""),
    "unsigned": ("4", ""),
    "long": ("8", ""),
    "uint64_t": ("8", ""),
    "float": ("f", ""),
    "double": ("d", ""),
    "struct bits": ("b", "xyzw"),
    "struct pixel": ("4", "xyzw"),
    "struct tight": ("1", "xyz"),
}
INTEGERS = list(ELEMENTS)[:8]
REALS = ["float", "double"]

# In the forms below, <NAME> stands for what the method of that name makes.
# Alternatives are parted by " ; ", and a repeated one is the likelier.
GRAMMAR = {
    "size": "n ; n ; n ; m ; m ; n - 1 ; n / 2 ; n + t ; m - s ; MIN (n, m) ; 3 ; 40",
    "start": "0 ; 0 ; 0 ; 0 ; 0 ; 1 ; 1 ; lo ; -2 ; t",
    "constant": "1 ; 2 ; 3 ; 5 ; 7 ; 8 ; 16 ; 100 ; 255 ; -1 ; -3 ; -128 ; 7u ; 3L",
    "small": "1 ; 1 ; 2 ; 3 ; 4 ; 8 ; 17 ; s ; t",
    "order": "< ; < ; > ; > ; <= ; >=",
    "compare": "<order> ; <order> ; == ; !=",
    "twisted": """<i> + <small> ; <i> - <small> ; <i> * <small> ; n - 1 - <i> ; -<i>
        ; <i> - lo ; <i> / <small> ; <i> >> 1 ; <i> % <small> ; (<i> + t) % n ; <i> & 7
        ; <i> ^ 1 ; <i> | 1 ; <i> & ~3 ; (uint8_t) (<i> + 200) ; (int8_t) <i> ; t
        ; (unsigned) <i> + t ; (int) (<i> * 3u - 5) ; <i> + <i> ; <i> - <i> ; 0
        ; <i> * <i> ; <i> * (<i> + 1) / 2 + <i> ; labs (<i> - t) ; MAX (<i> - 2, 0)
        ; MIN (<i> + 2, n - 1) ; <i> < t ? <i> : n - <i> ; <i> * 2 + 1 ; <walker>
        ; (int) <index_load> ; <i> + ((int) <index_load> & 3) ; <i> / m + <i> % m * n
        ; <i> * s + <i> * t ; <i> + n ; <i> * m + <i>""",
    "integer": """<integer> + <integer> ; <integer> + <integer> ; <integer> - <integer>
        ; <integer> * <integer> ; <integer> & <integer> ; <integer> | <integer>
        ; <integer> ^ <integer> ; <integer> / <constant> ; <integer> % <constant>
        ; <integer> / <small> ; <integer> % (<integer> | 1) ; - <integer> ; ~<integer>
        ; <integer> >> (<integer> & 7) ; (unsigned) <integer> << (<integer> & 31)
        ; (<integer_type>) <integer> ; (<integer_type>) <integer> ; <condition>
        ; <condition> ? <integer> : <integer> ; MIN (<leaf>, <leaf>) ; abs (<leaf>)
        ; MAX (<leaf>, <leaf>) ; (<leaf> + <leaf> + 1) >> 1 ; table[<integer> & 7]
        ; rotate (<integer>, <integer>) ; saturating_add (<integer>, <integer>)
        ; digits (<integer>) ; __builtin_popcountl (<integer>) ; <integer> >> 3
        ; __builtin_clz (<integer> | 1) ; __builtin_bswap16 (<integer>)
        ; (long) ((__int128) <leaf> * <leaf> >> 33) ; (<integer_type>) fabs (<real>)
        ; (int) <real> ; (uint64_t) <integer> * 0x9e3779b97f4a7c15 >> 40""",
    "real": """<real> + <real> ; <real> - <real> ; <real> * <real> ; <real> / <real>
        ; - <real> ; <real> + 0.0f ; <real> * 0 ; 0 - <real> ; <real> * -1 ; <real> / 4
        ; fabsf (<real>) ; sqrt (<real>) ; floorf (<real>) ; round (<real>)
        ; ceil (<real>) ; (float) <real> ; (float) <integer> ; (double) <integer>
        ; <condition> ? <real> : <real> ; MIN (<real_leaf>, <real_leaf>)
        ; MAX (<real_leaf>, 0)""",
    "condition": """<integer> <compare> <integer> ; <leaf> <compare> <constant>
        ; <leaf> & 1 ; <real> <compare> <real> ; !(<real_leaf> <order> 1)
        ; <i> <compare> <size> ; <i> <compare> <i> ; <i> - t < 20u ; <i> % 3 == 0
        ; (<twisted>) <compare> <small> ; <condition> && <condition> ; t > 0
        ; <condition> || <condition> ; isnan (<real_leaf>) ; <leaf> > 3 ; <leaf> < 18""",
    "update": "= ; = ; = ; = ; += ; -=",
    "integer_update": "+= ; += ; -= ; ^= ; |= ; &= ; *= ; =",
    "exit": "continue ; continue ; break ; break ; goto done",
}

# @ is the counter, and $ the one around it.
LOOPS = """@ = <start>; @ < <size>; @++ | @ = 0; @ < n; @++ | @ = 0; @ < m; @++
    | @ = <start>; @ <= <size>; @++ | @ = lo; @ < lo + n; @++ | @ = lo; @ != lo + n; @++
    | @ = <start>; @ < <size>; @ += <small> | @ = <size>; @ > <start>; @--
    | @ = <size>; @ >= <start>; @ -= <small> | @ = <size>; @-- != 0;
    | @ = 1; @ < <size>; @ *= 2 | @ = 0; @ * @ < n * m; @++ | @ = 0; @ + 3 < n; @ += 4
    | @ = 0; @ < n && @ < m; @++ | @ = 0; @ < <bound_load>; @++ | @ = 0; @ < n * m; @++
    | @ = 0; @ != n * s; @ += s | @ = 0; 2 * @ < n; @++"""
INNER_LOOPS = """@ = 0; @ < $; @++ | @ = $; @ < <size>; @++ | @ = $ - 1; @ >= 0; @--
    | @ = MAX ($ - 2, 0); @ < MIN ($ + 3, n); @++ | @ = $; @ < $ + <small>; @++
    | @ = -t; @ <= t; @++ | @ = $ & 1; @ < m; @ += 2 | @ = 0; @ < n - $; @++
    | @ = 0; @ < 4; @++ | @ = 0; @ < m; @++ | @ = 0; @ < m; @++ | @ = 0; @ < n; @++"""


@dataclass
class Array:
    name: str
    element: str
    # Its usual subscript, by the counters that are open.
    homes: dict[tuple[str, ...], str] = field(default_factory=dict)


class Kernel:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.wildness = self.random.choice([0.03, 0.1, 0.3])
        palette = self.random.sample([*ELEMENTS, "int", "float", "float"], 2)
        elements = [self.random.choice(palette) for _ in range(5)]
        elements.append(self.random.choice(INTEGERS))
        self.arrays = [Array(f"a{i}", each) for i, each in enumerate(elements)]
        self.index_type = self.one("int ; int ; int ; long ; unsigned ; size_t")
        self.counters: list[str] = []
        self.declarations: list[str] = []
        self.results: list[str] = []
        self.readable: list[str] = []
        self.depth = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def one(self, forms: str, separator: str = " ; ") -> str:
        return self.expand(self.random.choice(" ".join(forms.split()).split(separator)))

    def expand(self, form: str) -> str:
        return re.sub(r"<([a-z_]+)>", lambda match: self.make(match[1]), form)

    def make(self, name: str) -> str:
        if name not in GRAMMAR:
            method: Callable[[], str] = getattr(self, name)
            return method()
        if name not in ("integer", "real", "condition"):
            return self.one(GRAMMAR[name])
        if name != "condition" and self.chance(0.3 + 0.3 * self.depth):
            return self.leaf() if name == "integer" else self.real_leaf()
        self.depth += 1
        text = self.one(GRAMMAR[name])
        self.depth -= 1
        return f"({text})"

    def variable(self, type_name: str, initial: str) -> str:
        """A variable of the whole kernel, whose last value is in its result."""
        name = f"v{len(self.declarations)}"
        self.declarations.append(f"{type_name} {name} = {initial};")
        self.results.append(f"bits_of ({name})" if type_name in REALS else name)
        return name

    # Expressions.

    def i(self) -> str:
        return self.random.choice(self.counters + self.counters[-1:] or ["t"])

    def integer_type(self) -> str:
        return self.random.choice(INTEGERS)

    def walker(self) -> str:
        return self.random.choice(self.readable) if self.readable else self.i()

    def index_load(self) -> str:
        return f"a5[{self.i()}]"

    def bound_load(self) -> str:
        return self.one("a5[0] + 30 ; a5[<i>] ; (a5[<i> + 1] & 7)")

    def subscript(self, array: Array) -> str:
        key = tuple(self.counters)
        if key not in array.homes:
            home = self.counters[0]
            for counter in self.counters[1:]:
                home = self.one(
                    f"({home}) * m + {counter} ; ({home}) * m + {counter}"
                    f" ; ({home}) * 300 + {counter} ; {counter} * n + {home}"
                    f" ; ({home}) * s + {counter} ; {home} ; {counter}"
                )
            array.homes[key] = self.make("twisted") if self.chance(0.2) else home
        is_read_only = array.name > "a2"
        if not self.chance(self.wildness + 0.2 * is_read_only):
            return array.homes[key]
        home = array.homes[key]
        return self.one(f"<twisted> ; ({home}) + <small> ; ({home}) - <small>")

    def element(self, array: Array) -> str:
        fields = ELEMENTS[array.element][1]
        member = "." + self.random.choice(fields) if fields else ""
        return f"{array.name}[{self.subscript(array)}]{member}"

    def leaf(self) -> str:
        arrays = [each for each in self.arrays if each.element not in REALS]
        if self.chance(0.6):
            return self.element(self.random.choice(arrays))
        return "(" + self.one("<constant> ; <i> ; <walker> ; t ; lo") + ")"

    def real_leaf(self) -> str:
        arrays = [each for each in self.arrays if each.element in REALS]
        if arrays and self.chance(0.8):
            return self.element(self.random.choice(arrays))
        return "(" + self.one("(float) <leaf> ; (float) <i> ; 0.3f ; -0.0f ; 1.5") + ")"

    def value(self, type_name: str) -> str:
        return self.make("real" if type_name in REALS else "integer")

    # Statements.

    def target(self) -> Array:
        return self.random.choice(self.arrays[: 6 if self.chance(self.wildness) else 3])

    def store(self) -> str:
        array = self.target()
        update = self.make("update" if array.element in REALS else "integer_update")
        update = update if self.chance(0.4) else "="
        return f"{self.element(array)} {update} {self.value(array.element)};"

    def copy(self) -> str:
        array = self.target()
        twin = self.random.choice(
            [a for a in self.arrays if a.element == array.element]
        )
        to, source = (f"{a.name}[{self.subscript(a)}]" for a in (array, twin))
        size = f"{self.one('1 ; 2 ; 3 ; (t & 7) ; (<i> & 3)')} * sizeof {to}"
        return self.random.choice(
            [
                f"{{ {array.element} e = {source}; {source} = {to}; {to} = e; }}",
                f"memmove (&{to}, &{source}, {size});",
                f"memset (&{to}, {self.one('0 ; 1 ; t & 63')}, {size});",
            ]
        )

    def fold(self, total: str, type_name: str) -> str:
        x = f"{type_name} x = {self.value(type_name)};"
        place = self.variable(self.integer_type(), "-1") if self.chance(0.4) else "x"
        update = "<update>" if type_name in REALS else "<integer_update>"
        forms = [
            f"{total} {update} x;",
            f"{total} += x;",
            f"if (<condition>) {total} {update} x;",
            f"if (x <order> {total}) {total} = x, {place} = <i>;",
            f"{total} = {total} <order> x ? {total} : x;",
            f"{total} = !(x <order> {total}) ? x : {total};",
            f"if (<condition>) {total} = x, {place} = <i>;",
            f"{total} = x - {total};",
            f"{total} += x; {total} {update} 3;",
            f"{total} = {total} && x;",
        ]
        return f"{{ {x} {self.expand(self.random.choice(forms))} }}"

    def reduction(self) -> str:
        type_name = self.random.choice([*INTEGERS, *REALS, "bool"])
        if self.chance(0.8):
            total = self.variable(type_name, self.one("0 ; 1 ; t ; -1"))
            return self.fold(total, type_name)
        array = self.target()
        if ELEMENTS[array.element][1]:
            return self.store()
        index = self.one(
            "0 ; t ; <i> & 3 ; a5[<i>] ; a5[<i>] & 15 ; " + self.counters[0]
        )
        return self.fold(f"{array.name}[{index}]", array.element)

    def induction(self) -> str:
        name = self.variable(self.integer_type(), self.make("start"))
        self.readable.append(name)
        use = self.store()
        step = self.one(
            "@ += <small> ; @++ ; @ -= <small> ; @ += <i> ; @ = <i> ; @ ^= 1"
            " ; if (<condition>) @++ ; @ = <leaf> ; if (++@ == m) @ = 0"
        ).replace("@", name)
        return f"{{ {use} {step}; }}" if self.chance(0.6) else f"{{ {step}; {use} }}"

    def local_array(self) -> str:
        array, length = self.target(), self.random.choice([2, 4, 8, 32])
        scalar = array.element if array.element in REALS else self.integer_type()
        return self.expand(
            f"{{ {scalar} l[{length}] = {{ 1 }}; for (int q = 0; q < {length}; q++)"
            f" if (q != t) l[q] = q + {self.value(scalar)};"
            f" l[<integer> & {length - 1}] += 2;"
            f" {self.element(array)} = l[<integer> & {length - 1}]; }}"
        )

    def scratch(self) -> str:
        """Fills and reads of a buffer, which may or may not be private."""
        buffer, result = self.random.sample(self.arrays[:3], 2)
        if ELEMENTS[buffer.element][1]:
            return self.store()
        length, b = self.one("8 ; 20 ; m ; m ; t"), buffer.name
        index = f"q ; q ; q ; {length} - 1 - q ; q + 1 ; q - 1 ; q / 2 ; 0"
        text, start = f"{buffer.element} sum = 0;", "0"
        for _ in range(self.random.randint(1, 3)):
            fill = f"{b}[{start} + q] = q + {self.value(buffer.element)};"
            read = f"sum += {b}[{self.one(f'0 ; {start}')} + {self.one(index)}];"
            body = self.one(
                f"{fill} ; {fill} ; {fill} {read} ; {read} {fill} ; if (q != t) {fill}"
            )
            text += f"for (int q = 0; q < {length}; q++) {{ {body} }}"
            start += self.one(f" + {length} ; + {length} ; + 1 ; + 0")
        text += f"for (int q = 0; q < {length}; q++) sum += {b}[{self.one(index)}];"
        return f"{{ {text} {self.element(result)} = sum; }}"

    def pointer_walk(self) -> str:
        array = self.target()
        if ELEMENTS[array.element][1]:
            return self.store()
        start = f"&{self.element(array)}"
        update = f"*p {self.make('update')} {self.value(array.element)};"
        loop = self.one(
            "for (; p < end; p += <small>) @ ; for (; p != end; p++) @"
            " ; for (p = end; p-- > start;) @ ; do { @ } while (++p < end);"
            " ; for (; p < end && *p != 7; p++) @ ; for (; p < --end; p++) { @ *end = 1; }"
        ).replace("@", update)
        size = self.make("size")
        return f"{{ {array.element} *start = {start}, *p = start, *end = p + {size}; {loop} }}"

    def loop(self, body: Callable[[], str]) -> str:
        forms = INNER_LOOPS if self.counters and self.chance(0.6) else LOOPS
        head = self.one(forms, " | ").replace("$", self.i())
        type_name = self.integer_type() if self.chance(0.15) else self.index_type
        if self.chance(0.15):
            counter = self.variable(type_name, "5")
        else:
            counter, head = "ijkl"[len(self.counters)], f"{type_name} {head}"
        self.counters.append(counter)
        text = f"for ({head.replace('@', counter)})\n{body()}"
        self.counters.pop()
        return text

    def inner_loop(self) -> str:
        if len(self.counters) >= 3 or self.chance(0.3 * (len(self.counters) - 1)):
            return self.store()
        if self.chance(0.65):
            return self.loop(self.block)
        array = self.target()
        type_name = array.element if array.element in REALS else self.integer_type()
        total = f"total{len(self.counters)}"
        loop = self.loop(lambda: self.fold(total, type_name))
        return f"{{ {type_name} {total} = 1; {loop} {self.element(array)} = {total}; }}"

    def statement(self) -> str:
        if len(self.declarations) > 5:
            return self.store()
        return self.one(
            "<store> ; <store> ; <store> ; <store> ; <store> ; <reduction> ; <reduction>"
            " ; <inner_loop> ; <inner_loop> ; <inner_loop> ; <inner_loop> ; <induction>"
            " ; if (<condition>) { <statement> } ; if (<condition>) <store> else <store>"
            " ; if (<condition>) <exit>; <store> ; <copy> ; <local_array>"
            " ; <scratch> ; <scratch> ; <pointer_walk>"
        )

    def block(self) -> str:
        count = self.random.choice([1, 1, 1, 2, 2, 3][: 7 - 2 * len(self.counters)])
        return "{\n" + "\n".join(self.statement() for _ in range(count)) + "\n}"

    def source(self) -> str:
        loops = [self.loop(self.block) for _ in range(1 + self.chance(0.15))]
        pointers = ", ".join(f"{a.element} *{a.name}" for a in self.arrays)
        sizes = ", ".join(f"{self.index_type} {name}" for name in ("n", "m", "lo"))
        arguments = ", ".join(f"a[{i}]" for i in range(len(self.arrays)))
        return "\n".join(
            [
                f"__attribute__ ((noipa)) static uint64_t wild{self.seed}",
                f"({sizes}, int s, int t, {pointers})\n{{",
                *self.declarations,
                *loops,
                "done:; uint64_t result = 0;",
                *(f"result = result * 1000003 + {each};" for each in self.results),
                "return result;\n}",
                f"static uint64_t call{self.seed}",
                "(long n, long m, long lo, long s, long t, void *const a[ARRAYS])",
                f"{{ return wild{self.seed} (n, m, lo, s, t, {arguments}); }}\n",
            ]
        )

    def entry(self) -> str:
        kinds = "".join(ELEMENTS[array.element][0] for array in self.arrays)
        return f'{{ {self.seed}, "{kinds}", call{self.seed} }},'


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    kernels = [Kernel(seed) for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1)]
    print('#include "wild.h"\n', *(kernel.source() for kernel in kernels), sep="\n")
    print(
        "const struct kernel KERNELS[] = {", *(k.entry() for k in kernels), "{ 0 } };"
    )


if __name__ == "__main__":
    main()
