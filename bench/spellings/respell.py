#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints a benchmark with its kernels spelt in another way, which has the same bits.

Usage: respell.py FILE SEED.  The first line says which ways were used.
"""

import random
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pycparser import CParser, c_ast, c_generator

KERNEL = re.compile(r"^(?:BENCH|RELAXED)_KERNEL (.*?^}$)", re.DOTALL | re.MULTILINE)
TYPE_NAME = re.compile(r"\b\w+_t\b|\bbool\b|(?<=^} )\w+(?=;)", re.MULTILINE)
NO_CODE = re.compile(r"/\*.*?\*/|^#pragma[^\n]*", re.DOTALL | re.MULTILINE)

# Each is a whole loop, in which {i} goes from {first} up to {end}.
COUNTERS = {
    "while": "{{ {type} {i} = {first}; while ({i} < {end}) {{ {body} {i}++; }} }}",
    "do": "{{ {type} {i} = {first}; if ({i} < {end}) do {body} while (++{i} != {end}); }}",
    "derived": "for ({type} {i} = {first}, {i}_ = {end} - {i}; {i}_ > 0; {i}_--, {i}++) {body}",
    "doubled": "for ({type} {i}_ = 2 * {first}; {i}_ < 2 * {end}; {i}_ += 2)"
    "{{ {type} {i} = {i}_ / 2; {body} }}",
    "shifted": "for ({type} {i}_ = {first} + 1; {i}_ <= {end}; ++{i}_)"
    "{{ {type} {i} = {i}_ - 1; {body} }}",
    "tested": "for ({type} {i} = {first}; {i} < {end}; {i}++) if ({i} >= {first} && {i} != {end})"
    "{body}",
}
INNERMOST = {
    "peeled": "{{ {type} {i} = {first}; if ({i} < {end}) {body} for ({i}++; {i} < {end}; {i}++)"
    "{body} }}",
    "unrolled": "{{ {type} {i} = {first}; for (; {i} + 1 < {end}; {i}++) {{ {body} {i}++; {body} }}"
    "for (; {i} < {end}; {i}++) {body} }}",
}
WAYS = [*COUNTERS, *INNERMOST, "walk", "scalar", "flat", "rows", "struct"]


def inside(node: Any) -> Iterator[Any]:
    yield node
    for child in node:
        yield from inside(child)


def names(node: Any) -> set[str]:
    return {each.name for each in inside(node) if isinstance(each, c_ast.ID)}


def targets(node: Any) -> Iterator[Any]:
    for each in inside(node):
        if isinstance(each, c_ast.Assignment):
            yield each.lvalue
        elif isinstance(each, c_ast.UnaryOp) and each.op.endswith(("++", "--", "&")):
            yield each.expr


def changed(node: Any) -> set[str]:
    """The variables that NODE declares or sets."""
    declared = {each.name for each in inside(node) if isinstance(each, c_ast.Decl)}
    return declared | {each.name for each in targets(node) if isinstance(each, c_ast.ID)}


def holds(node: Any, *kinds: type) -> bool:
    return any(isinstance(each, kinds) for each in inside(node))


def subscripts(node: Any) -> tuple[Any, list[Any]]:
    if not isinstance(node, c_ast.ArrayRef):
        return node, []
    array, earlier = subscripts(node.name)
    return array, [*earlier, node.subscript]


@dataclass
class Loop:
    type: str
    i: str
    first: str
    end: str


class Speller(c_generator.CGenerator):  # type: ignore[misc]
    def __init__(self, dice: random.Random, ways: list[str]) -> None:
        super().__init__()
        self.dice, self.ways = dice, ways
        self.used: set[str] = set()
        self.replaced: dict[str, str] = {}  # From the text of an element, or of a variable.
        self.shapes: dict[str, list[Any]] = {}

    def picks(self, way: str, chance: float = 0.6) -> bool:
        is_picked = way in self.ways and self.dice.random() < chance
        self.used |= {way} if is_picked else set()
        return is_picked

    def visit_ID(self, node: Any) -> str:
        return self.replaced.get(node.name, str(node.name))

    def visit_StructRef(self, node: Any) -> str:
        return f"({self.visit(node.name)}){node.type}{node.field.name}"

    def visit_ArrayRef(self, node: Any) -> str:
        text = str(super().visit_ArrayRef(node))
        array, indices = subscripts(node)
        shape = self.shapes.get(array.name, []) if isinstance(array, c_ast.ID) else []
        if len(shape) == len(indices):
            offset = self.visit(indices[0])
            for size, index in zip(shape[1:], indices[1:], strict=True):
                offset = f"({offset}) * ({self.visit(size)}) + ({self.visit(index)})"
            text = f"{array.name}_[{offset}]"
        return self.replaced.get(text, text)

    def counted(self, node: Any) -> Loop | None:
        match node:
            case c_ast.For(
                init=c_ast.DeclList(decls=[_]),
                cond=c_ast.BinaryOp(op="<" | "<=", left=c_ast.ID()),
                next=c_ast.UnaryOp(op="p++", expr=c_ast.ID()),
            ) if (
                isinstance((counter := node.init.decls[0]).type, c_ast.TypeDecl)
                and counter.type.type.names in (["int"], ["long"])
                and counter.name == node.cond.left.name == node.next.expr.name
                and not changed(node.stmt) & (names(node.cond) | names(counter.init))
                and not holds(node.stmt, c_ast.Break, c_ast.Continue)
            ):
                end = f"({self.visit(node.cond.right)}{' + 1' * (node.cond.op == '<=')})"
                kind = counter.type.type.names[0]
                return Loop(kind, counter.name, f"({self.visit(counter.init)})", end)
        return None

    def walks(self, node: Any, loop: Loop) -> tuple[str, str]:
        """Declares and steps a pointer for each element whose last subscript is the counter."""
        start = step = ""
        for each in inside(node.stmt):
            if not isinstance(each, c_ast.ArrayRef) or self.visit(each).startswith("(*walk"):
                continue
            index = each.subscript
            if isinstance(index, c_ast.BinaryOp) and index.op == "+":
                index, rest = index.right, names(index.left) | names(each.name)
            else:
                rest = names(each.name)
            is_counter = isinstance(index, c_ast.ID) and index.name == loop.i
            is_element = not any(
                isinstance(other, c_ast.ArrayRef) and other.name is each
                for other in inside(node.stmt)
            )
            if is_counter and is_element and not rest & (changed(node.stmt) | {loop.i}):
                walk = f"walk{len(self.replaced)}"
                start += f"__auto_type {walk} = ({{ {loop.type} {loop.i} = {loop.first};"
                start += f"&{self.visit(each)}; }});"
                step += f"{walk}++;"
                self.replaced[self.visit(each)] = f"(*{walk})"
        return start, step

    def scalar_sum(self, node: Any, loop: Loop) -> tuple[str, str]:
        """Keeps in a variable the element that is all that the loop adds to."""
        update = node.stmt
        if not (
            isinstance(update, c_ast.Assignment)
            and isinstance(update.lvalue, c_ast.ArrayRef)
            and loop.i not in names(update.lvalue)
            and not names(subscripts(update.lvalue)[0]) & names(update.rvalue)
            and self.picks("scalar", 1)
        ):
            return "", ""
        element = self.visit(update.lvalue)
        self.replaced[element] = "sum_"
        return f"__auto_type sum_ = {element};", f"{element} = sum_;"

    def visit_For(self, node: Any) -> str:
        loop = self.counted(node)
        if not loop:
            return str(super().visit_For(node))
        outside = dict(self.replaced)
        forms, before, step, after = dict(COUNTERS), "", "", ""
        if not holds(node.stmt, c_ast.For, c_ast.While, c_ast.DoWhile):
            forms |= INNERMOST
            before, after = self.scalar_sum(node, loop)
            if not holds(node.stmt, c_ast.If, c_ast.TernaryOp) and self.picks("walk"):
                start, step = self.walks(node, loop)
                before += start
        body = f"{{ {self._generate_stmt(node.stmt)} {step} }}"
        self.replaced = outside
        chosen = [way for way in forms if way in self.ways]
        form = "for ({type} {i} = {first}; {i} < {end}; {i}++) {body}"
        if chosen and self.picks(way := self.dice.choice(chosen)):
            form = forms[way]
        return f"{{ {before} {form.format(body=body, **vars(loop))} {after} }}"

    def reshape(self, parameter: Any) -> str:
        """Declares another way to reach an array of several dimensions."""
        shape: list[Any] = []
        kind, name = parameter.type, parameter.name
        while isinstance(kind, c_ast.ArrayDecl):
            shape, kind = [*shape, kind.dim], kind.type
        if len(shape) > 1 and self.picks("flat"):
            self.shapes[name] = shape
            return f"__auto_type {name}_ = &{name}{'[0]' * len(shape)};"
        if len(shape) == 2 and shape[0] and self.picks("rows"):
            rows = self.visit(shape[0])
            self.replaced[name] = f"{name}_"
            return (
                f"__typeof__ (&{name}[0][0]) {name}_[{rows}];"
                f"for (int row = 0; row < {rows}; row++) {name}_[row] = {name}[row];"
            )
        return ""

    def visit_FuncDef(self, node: Any) -> str:
        head, start = self.visit(node.decl), ""
        self.replaced, self.shapes = {}, {}
        parameters = node.decl.type.args.params
        sizes = [
            each.name
            for each in parameters
            if self.visit(each) == f"int {each.name}" and each.name not in changed(node.body)
        ]
        for each in parameters:
            start += self.reshape(each)
        if sizes and self.picks("struct", 1):
            start += f"static struct {{ int {', '.join(sizes)}; }} kept, *volatile hidden = &kept;"
            start += "__auto_type sizes = hidden;" + "".join(f"sizes->{n} = {n};" for n in sizes)
            self.replaced |= {name: f"sizes->{name}" for name in sizes}
        return f"{head} {{ {start} {self.visit(node.body)} }}"


def main() -> None:
    source, dice = Path(sys.argv[1]).read_text(), random.Random(int(sys.argv[2]))
    speller = Speller(dice, dice.sample(WAYS, 6))
    types = "".join(f"typedef int {name};" for name in set(TYPE_NAME.findall(source)))

    def respell(kernel: re.Match[str]) -> str:
        tree = CParser().parse(types + NO_CODE.sub("", kernel[1]))
        return f"{kernel[0].split()[0]} {speller.visit(tree.ext[-1])}"

    text = KERNEL.sub(respell, source)
    print(f"// {' '.join(sorted(speller.used))}\n{text}")


if __name__ == "__main__":
    main()
