"""Times PyTorch on the tensors that `run` has left, checks Davit's, and prints a table.

Usage: compare.py FOLDER
"""

# SPDX-License-Identifier: GPL-3.0-or-later

import ctypes
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import operations
import torch
from torch import Tensor
from torch._inductor.cpu_vec_isa import pick_vec_isa

SECONDS = 0.5
COLUMNS = ("plain", "exact", "relaxed", "eager", "inductor")
HEADS = "Operation|Scale|`-O2`|Exact|Relaxed|Eager|Inductor|Exact/peer|Relaxed/peer|/Inductor"


def load(folder: Path) -> dict[str, Tensor]:
    tensors = {}
    for file in folder.iterdir():
        name, dtype, shape = file.name.split(".")
        flat = torch.frombuffer(bytearray(file.read_bytes()), dtype=getattr(torch, dtype))
        tensors[name] = flat.view([int(size) for size in shape.split("x")])
    return tensors


def is_close(got: Tensor, wanted: Tensor) -> bool:
    rounding = 1e-2 if wanted.element_size() == 2 else 1e-4
    allowed = rounding * wanted.abs().max() if wanted.is_floating_point() else 0
    return bool((got.double() - wanted.double()).abs().max() <= allowed)


def best_time(call: Callable[[], Tensor]) -> float:
    times: list[float] = []
    while len(times) < 3 or sum(times) < SECONDS:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def time_peers(name: str, folder: Path) -> dict[str, float]:
    """Ends the program if any result is not that of plain GCC's build."""
    inputs = load(folder / "plain")
    wanted = inputs.pop("out")
    torch.compiler.reset()
    eager = getattr(operations, name)
    peers = {
        "eager": partial(eager, **inputs),
        "inductor": partial(torch.compile(eager, dynamic=False), **inputs),
    }
    if not torch.equal(load(folder / "exact")["out"], wanted):
        sys.exit(f"WRONG RESULT: {name} (exact)")
    results = {peer: call() for peer, call in peers.items()}
    for column, got in (results | {"relaxed": load(folder / "relaxed")["out"]}).items():
        if not is_close(got, wanted):
            sys.exit(f"WRONG RESULT: {name} ({column})")
    return {peer: best_time(call) for peer, call in peers.items()}


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    results = Path(sys.argv[1])
    if not pick_vec_isa():
        sys.exit("Inductor would emit no vectors here")
    # Under conda, Inductor's code is not linked with the vector math that it calls.
    for library in Path(sys.prefix).glob("lib/libsleef.so"):
        ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
    rows: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for line in (results / "times.tsv").read_text().splitlines():
        name, scale, column, seconds, *_ = line.split("\t")
        rows[name, scale][column] = float(seconds)

    print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads, {pick_vec_isa()}\n")
    print_row(*HEADS.split("|"))
    print("|---" + "|--:" * HEADS.count("|") + "|")
    ratios = []
    for (name, scale), times in rows.items():
        times |= time_peers(name, results / name / scale)
        peer, relaxed = min(times["eager"], times["inductor"]), times["relaxed"]
        ratios.append((peer / times["exact"], peer / relaxed, times["inductor"] / relaxed))
        numbers = [1000 * times[column] for column in COLUMNS] + list(ratios[-1])
        print_row(name, scale, *(f"{number:.2f}" for number in numbers))
    means = (f"{geometric_mean(column):.2f}" for column in zip(*ratios, strict=True))
    print_row("**Mean**", *[""] * (1 + len(COLUMNS)), *means)


if __name__ == "__main__":
    main()
