"""Triton kernels for some of the benchmarks, each checked against PyTorch.

Usage: triton_peers.py SECONDS NAME=SCALE...  Like driver.c, it prints a line when
it is ready and then waits for one.  It answers with a line of NAME=SECONDS.
"""

# SPDX-License-Identifier: GPL-3.0-or-later
# mypy: ignore-errors
# Triton reads annotations as part of a kernel, so kernels have no others.

import os
import sys
import time
from collections.abc import Callable

import torch
import triton
import triton.language as tl

DEVICE = "cpu" if os.environ.get("TRITON_INTERPRET") else "cuda"

# What runs the kernel, the tensor that it fills, and what should be there.
Case = tuple[Callable[[], object], torch.Tensor, torch.Tensor]


@triton.jit
def copy_kernel(n, out, source, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + i, tl.load(source + i, i < n), i < n)


@triton.jit
def triad_kernel(n, a, b, c, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(a + i, tl.load(b + i, i < n) + 3 * tl.load(c + i, i < n), i < n)


@triton.jit
def sum_kernel(n, total, source, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.atomic_add(total, tl.sum(tl.load(source + i, i < n, 0.0)), sem="relaxed")


@triton.jit
def transpose_kernel(rows, cols, out, source, BLOCK: tl.constexpr):
    i = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)[:, None]
    j = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)[None, :]
    inside = (i < rows) & (j < cols)
    tl.store(out + j * rows + i, tl.load(source + i * cols + j, inside), inside)


@triton.jit
def softmax_kernel(cols, out, source, BLOCK: tl.constexpr):
    i = tl.arange(0, BLOCK)
    start = tl.program_id(0) * cols
    row = tl.load(source + start + i, i < cols, -float("inf"))
    powers = tl.exp(row - tl.max(row))
    tl.store(out + start + i, powers / tl.sum(powers), i < cols)


@triton.jit
def jacobi_kernel(n, grid, after, BLOCK: tl.constexpr):
    j = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = (j > 0) & (j < n - 1)
    at = (tl.program_id(1) + 1) * n + j
    total = tl.load(grid + at - n, inside) + tl.load(grid + at + n, inside)
    total += tl.load(grid + at - 1, inside) + tl.load(grid + at + 1, inside)
    tl.store(after + at, 0.25 * total, inside)


@triton.jit
def gemm_kernel(n, c, a, b, ROWS: tl.constexpr, COLS: tl.constexpr, STEP: tl.constexpr):
    i = tl.program_id(1) * ROWS + tl.arange(0, ROWS)[:, None]
    j = tl.program_id(0) * COLS + tl.arange(0, COLS)[None, :]
    k = tl.arange(0, STEP)
    sums = tl.zeros((ROWS, COLS), tl.float32)
    for tile in range(0, n, STEP):
        left = tl.load(a + i * n + tile + k[None, :])
        right = tl.load(b + (tile + k[:, None]) * n + j)
        sums = tl.dot(left, right, sums, input_precision="ieee")
    tl.store(c + i * n + j, sums)


@triton.jit
def narrow_kernel(n, c, a, b, ROWS: tl.constexpr, COLS: tl.constexpr, STEP: tl.constexpr):
    i = tl.program_id(1) * ROWS + tl.arange(0, ROWS)[:, None]
    j = tl.program_id(0) * COLS + tl.arange(0, COLS)[None, :]
    k = tl.arange(0, STEP)
    sums = tl.zeros((ROWS, COLS), c.dtype.element_ty)
    for tile in range(0, n, STEP):
        left = tl.load(a + i * n + tile + k[None, :])
        right = tl.load(b + j * n + tile + k[:, None])
        sums = tl.dot(left, right, sums, out_dtype=c.dtype.element_ty)
    tl.store(c + i * n + j, sums)


def uniform(*shape: int, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    return torch.rand(shape, dtype=dtype, device=DEVICE)


def copy(scale: float) -> list[Case]:
    n = round(2**27 * scale)
    source, out = uniform(n), uniform(n)
    kernel = copy_kernel[(triton.cdiv(n, 1024),)]
    return [(lambda: kernel(n, out, source, 1024), out, source)]


def triad(scale: float) -> list[Case]:
    n = round(1e7 * scale)
    a, b, c = (uniform(n, dtype=torch.float64) for _ in range(3))
    kernel = triad_kernel[(triton.cdiv(n, 512),)]
    return [(lambda: kernel(n, a, b, c, 512), a, b + 3 * c)]


def array_sum(scale: float) -> list[Case]:
    n = round(2**28 * scale)
    source, total = uniform(n), uniform(1)
    kernel = sum_kernel[(triton.cdiv(n, 8192),)]
    return [(lambda: kernel(n, total.zero_(), source, 8192), total, source.sum())]


def transpose(scale: float) -> list[Case]:
    rows, cols = round(8192 * scale), round(16384 * scale)
    source, out = uniform(rows, cols), uniform(cols, rows)
    kernel = transpose_kernel[(triton.cdiv(cols, 64), triton.cdiv(rows, 64))]
    return [(lambda: kernel(rows, cols, out, source, 64), out, source.T)]


def softmax(scale: float) -> list[Case]:
    rows, cols = round(32768 * scale), round(4096 * scale)
    source, out = uniform(rows, cols), uniform(rows, cols)
    kernel, block = softmax_kernel[(rows,)], triton.next_power_of_2(cols)
    return [(lambda: kernel(cols, out, source, block, num_warps=8), out, source.softmax(1))]


def jacobi(scale: float) -> list[Case]:
    n = round(1000 * scale)
    grids = uniform(2, n, n, dtype=torch.float64)
    pair, expected = grids.unbind(), grids.clone()
    for step in range(60):
        old = expected[step % 2]
        around = old[:-2, 1:-1] + old[2:, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:]
        expected[1 - step % 2, 1:-1, 1:-1] = 0.25 * around
    kernel = jacobi_kernel[(triton.cdiv(n, 512), n - 2)]

    def run() -> None:
        for step in range(60):
            kernel(n, pair[step % 2], pair[1 - step % 2], 512)

    return [(run, grids, expected)]


def sgemm(scale: float) -> list[Case]:
    n = round(1000 * scale)
    a, b = uniform(n, n), uniform(n, n)

    def tiled(rows: int, cols: int, step: int, warps: int) -> Case:
        kernel, c = gemm_kernel[(n // cols, n // rows)], uniform(n, n)
        return lambda: kernel(n, c, a, b, rows, cols, step, num_warps=warps), c, a @ b

    return [tiled(128, 128, 16, 8), tiled(128, 64, 32, 4), tiled(64, 64, 16, 4)]


def narrow_gemm(narrow: torch.dtype, wide: torch.dtype, scale: float) -> list[Case]:
    n = round(1000 * scale)
    a, b = ((16 * uniform(n, n)).floor() for _ in "ab")
    x, w, expected = a.to(narrow), b.to(narrow), (a @ b.T).to(wide)

    def tiled(rows: int, cols: int, step: int, warps: int) -> Case:
        kernel, c = narrow_kernel[(n // cols, n // rows)], torch.empty_like(expected)
        return lambda: kernel(n, c, x, w, rows, cols, step, num_warps=warps), c, expected

    return [tiled(128, 128, 64, 8), tiled(128, 128, 32, 4), tiled(64, 128, 64, 4)]


# The fastest of a benchmark's cases counts.
BENCHMARKS: dict[str, Callable[[float], list[Case]]] = {
    "copy": copy,
    "triad": triad,
    "sum": array_sum,
    "transpose": transpose,
    "fastsoftmax": softmax,
    "jacobi": jacobi,
    "sgemm": sgemm,
    "igemm": lambda scale: narrow_gemm(torch.int8, torch.int32, scale),
    "hgemm": lambda scale: narrow_gemm(torch.float16, torch.float32, scale),
    "bgemm": lambda scale: narrow_gemm(torch.bfloat16, torch.float32, scale),
}


def once(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    if DEVICE == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter() - start


def best_time(run: Callable[[], object], seconds: float) -> float:
    end, best = time.perf_counter() + seconds, once(run)
    while time.perf_counter() < end:
        best = min(best, once(run))
    return best


def prepare(name: str, scale: float) -> list[Callable[[], object]]:
    try:
        cases = BENCHMARKS[name](scale)
        for run, result, expected in cases:
            run()
            if not torch.allclose(result, expected, rtol=1e-3):
                raise ValueError("wrong result")
    except Exception as error:  # noqa: BLE001 - The others can still be timed.
        print(f"{name}: {error}", file=sys.stderr)
        return []
    return [case[0] for case in cases]


def main() -> None:
    seconds = float(sys.argv[1])
    scales = dict(argument.split("=") for argument in sys.argv[2:])
    ready = {name: prepare(name, float(scales[name])) for name in scales if name in BENCHMARKS}
    print("ready", flush=True)
    sys.stdin.readline()
    times = {
        name: min(best_time(run, seconds) for run in runs) for name, runs in ready.items() if runs
    }
    print(*(f"{name}={best}" for name, best in times.items()), flush=True)


if __name__ == "__main__":
    main()
