"""Seeded random selection files, as Davit and torchgen read, merge and write them.

SPDX-License-Identifier: GPL-3.0-or-later

Usage: compare.py TRACE FIRST-SEED LAST-SEED
"""

import json
import subprocess
import sys
from pathlib import Path
from random import Random
from typing import Any

import yaml  # type: ignore[import-untyped]
from torchgen.selective_build.selector import (  # type: ignore[import-not-found]
    SelectiveBuilder,
    combine_selective_builders,
)

Document = dict[str, Any]
Question = tuple[str, ...]

# Words that YAML would misread, were they written without quotes.
AWKWARD = [
    "yes",
    "null",
    "1_0",
    "0x1f",
    "1:30",
    "2020-01-02",
    "a: b",
    "#c",
    "*d",
    "é",
    "=",
]
OPERATORS = [
    base + overload
    for base in ["eye", "aten::add", "aten::add_"]
    for overload in ["", ".m", ".m_out", ".m.x"]
] + AWKWARD[:3]
# None is an operator's, whose keys would imply dtypes: a stated difference.
TAGS = ["sum", "copy_", "a b", "on"]
DTYPES = ["Byte", "Int", "Long", "Float", "Double", "Bool"]
WORDS = ["ns.A", "ns.B", *AWKWARD]
KEYS = [v + k for v in ["v1/", "v2/"] for k in ["6;0,1", "6;0,1|6;0,1", "3;0", "7;"]]
FLAGS = ["is_root_operator", "is_used_for_training", "include_all_overloads"]


class Mismatch(Exception):
    pass


def expect(what: object, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Mismatch(f"{what}: Davit has {ours}, torchgen {theirs}")


def some(random: Random, items: list[str], most: int = 3) -> list[str]:
    return random.choices(items, k=random.randint(0, most))


def random_entry(random: Random, name: str) -> Document:
    entry: Document = {f: random.random() < 0.5 for f in FLAGS if random.random() < 0.7}
    if random.random() < 0.2:
        entry["name"] = name
    if random.random() < 0.3:
        entry["debug_info"] = some(random, [*WORDS, "two\nlines", " padded "])
    return entry


def random_document(random: Random) -> Document:
    shared = some(random, DTYPES)  # PyYAML writes it as an anchor and aliases.
    sections = {
        "include_all_operators": random.random() < 0.1,
        "include_all_non_op_selectives": random.random() < 0.2,
        "operators": {n: random_entry(random, n) for n in some(random, OPERATORS, 9)},
        "kernel_metadata": {
            t: random.choice([shared, some(random, DTYPES)]) for t in some(random, TAGS)
        },
        "et_kernel_metadata": {
            n: some(random, KEYS) for n in some(random, OPERATORS, 6)
        },
        "custom_classes": some(random, WORDS),
        "build_features": some(random, WORDS),
        "debug_info": some(random, WORDS),
    }
    chosen = random.sample(list(sections), random.randint(3, len(sections)))
    return {key: sections[key] for key in chosen}


def spoil(random: Random, document: Document) -> Document:
    faults: list[Document] = [
        {"operator": {}},
        {"include_all_operators": "true"},
        {"include_all_non_op_selectives": 1},
        {"operators": ["eye"]},
        {"operators": {"eye": {"root": True}}},
        {"operators": {"eye": {"name": "ear"}}},
        {"operators": {"eye": {random.choice(FLAGS): "no"}}},
        {"kernel_metadata": ["add"]},
        {"debug_info": "text"},
    ]
    return document | random.choice(faults)


def write(random: Random, path: str, document: Document) -> str:
    if random.random() < 0.2:
        text = json.dumps(document, indent=random.choice([None, 2]))
    else:
        text = yaml.safe_dump(
            document,
            sort_keys=False,
            allow_unicode=random.random() < 0.5,
            default_flow_style=random.choice([None, False, True]),
        )
    Path(path).write_text(text, encoding="utf-8")
    return path


def load(path: str) -> Any:
    return SelectiveBuilder.from_yaml_str(Path(path).read_text(encoding="utf-8"))


def random_questions(random: Random) -> list[Question]:
    questions: list[Question] = [("operator", name) for name in OPERATORS]
    questions += [("dtype", tag, dtype) for tag in TAGS for dtype in DTYPES]
    questions += [(kind, word) for kind in ["class", "feature"] for word in WORDS]
    for name in OPERATORS:
        implemented = random.sample([*KEYS, "default"], random.randint(1, 8))
        questions.append(("keys", name, *implemented))
    return questions


def bits(*answers: bool) -> str:
    return "".join(str(int(answer)) for answer in answers)


def kept_keys(builder: Any, name: str, implemented: list[str]) -> str:
    if name not in builder.et_kernel_metadata:  # A stated difference.
        return "1" * len(implemented)
    try:
        kept = builder.et_get_selected_kernels(name, implemented)
    except Exception as error:
        if "Missing kernel" not in str(error):
            raise
        return "missing"
    return bits(*(key in kept for key in implemented))


def their_answer(builder: Any, question: Question) -> str:
    kind, name, *rest = question
    if kind == "operator":
        return bits(
            builder.is_operator_selected(name),
            builder.is_operator_selected_for_training(name),
            builder.is_root_operator(name),
        )
    if kind == "dtype":
        return bits(builder.is_kernel_dtype_selected(name, rest[0]))
    if kind == "keys":
        return kept_keys(builder, name, rest)
    # torchgen has only the sets; PyTorch's build asks as follows.
    listed = builder.custom_classes if kind == "class" else builder.build_features
    everything = builder.include_all_operators or builder.include_all_non_op_selectives
    return bits(everything or name in listed)


def ask(path: str, questions: list[Question]) -> "subprocess.CompletedProcess[str]":
    lines = "".join("\t".join(question) + "\n" for question in questions)
    return subprocess.run(
        ["ask-selection", path],
        input=lines,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def compare_answers(path: str, builder: Any, questions: list[Question]) -> None:
    result = ask(path, questions)
    expect(f"{path}: {result.stdout[:200]}", result.returncode, 0)
    for question, ours in zip(questions, result.stdout.split(), strict=True):
        expect((path, question), ours, their_answer(builder, question))


def canonical(value: Any) -> Any:
    """VALUE with its lists as sets, and without any empty debug_info."""
    if isinstance(value, dict):
        return {k: canonical(v) for k, v in value.items() if v or k != "debug_info"}
    return set(value) if isinstance(value, (list, tuple)) else value


def merge(*paths: str) -> Document:
    command = ["davit", "select", "merge", "-o", "merged.yaml", *paths]
    subprocess.run(command, check=True, capture_output=True)
    merged: Document = canonical(load("merged.yaml").to_dict())
    return merged


def their_merge(builders: list[Any]) -> Document:
    merged: Document = canonical(combine_selective_builders(*builders).to_dict())
    # The stated difference again: a file without keys wants every implementation.
    merged["et_kernel_metadata"] = {
        name: keys
        for name, keys in merged["et_kernel_metadata"].items()
        if not any(
            b.is_operator_selected(name) and name not in b.et_kernel_metadata
            for b in builders
        )
    }
    return merged


def they_refuse(path: str) -> bool:
    try:
        load(path)
    except Exception:  # noqa: BLE001  It raises nothing more particular.
        return True
    return False


def compare_seed(seed: int) -> None:
    random = Random(seed)
    questions = random_questions(random)
    paths = [write(random, f"{name}.yaml", random_document(random)) for name in "ab"]
    builders = [load(path) for path in paths]
    for path, builder in zip(paths, builders, strict=True):
        compare_answers(path, builder, questions)
    merged = merge(*paths)
    merged["kernel_metadata"] = {  # Less those that stand for keys that have gone.
        tag: dtypes for tag, dtypes in merged["kernel_metadata"].items() if tag in TAGS
    }
    expect("the merge", merged, their_merge(builders))

    combined = combine_selective_builders(*builders)
    compare_answers(
        write(random, "theirs.yaml", combined.to_dict()), combined, questions
    )

    bad = write(random, "bad.yaml", spoil(random, random_document(random)))
    expect("refusing bad.yaml", ask(bad, []).returncode == 1, they_refuse(bad))


def main() -> int:
    trace, first, last = sys.argv[1:]
    expect("a trace", merge(trace), canonical(load(trace).to_dict()))
    seeds = range(int(first), int(last) + 1)
    failed = 0
    for seed in seeds:
        try:
            compare_seed(seed)
        except Mismatch as mismatch:
            print(f"FAIL: seed {seed}: {mismatch}")
            failed += 1
    print(f"torchgen: {len(seeds) - failed} passed, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
