"""The operations of this folder, as one would write them with PyTorch.

Each has the name of a C file, and its parameters the names of that file's tensors.
"""

# SPDX-License-Identifier: GPL-3.0-or-later

import torch
from torch import Tensor
from torch.nn import functional


def product(a: Tensor, b: Tensor) -> Tensor:
    return a @ b


def product_int8(x: Tensor, w: Tensor) -> Tensor:
    return torch._int_mm(x, w.T)


def product_half(a: Tensor, b: Tensor) -> Tensor:
    return functional.linear(a, b)


product_bfloat = product_half
batched = product


def linear_gelu(x: Tensor, w: Tensor, bias: Tensor) -> Tensor:
    return functional.gelu(functional.linear(x, w, bias), approximate="tanh")


def matrix_vector(x: Tensor, w: Tensor) -> Tensor:
    return w @ x


def quantised(x: Tensor, x_scales: Tensor, w: Tensor, w_scales: Tensor) -> Tensor:
    parts = (w.int() * x.int()).sum(-1, dtype=torch.int32)
    return (parts * w_scales * x_scales).sum(-1)


def convolution(x: Tensor, w: Tensor) -> Tensor:
    return functional.conv2d(x[None], w, padding=1)[0]


def per_channel(x: Tensor, w: Tensor) -> Tensor:
    return functional.conv2d(x[None], w, padding=1, groups=x.shape[0])[0]


def max_pool(x: Tensor) -> Tensor:
    return functional.max_pool2d(x, 2)


def row_softmax(x: Tensor) -> Tensor:
    return x.softmax(-1)


def layer_norm(x: Tensor, gain: Tensor, bias: Tensor) -> Tensor:
    return functional.layer_norm(x, gain.shape, gain, bias)


def gated(gate: Tensor, x: Tensor) -> Tensor:
    return functional.silu(gate) * x


def five_calls(a: Tensor, b: Tensor, c: Tensor) -> Tensor:
    return (a * b + c).relu() * a + b


def attention(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    return functional.scaled_dot_product_attention(q[None], k[None], v[None])[0]


def cross_entropy(x: Tensor, label: Tensor) -> Tensor:
    return functional.cross_entropy(x, label.long(), reduction="none")


def channels_last(x: Tensor) -> Tensor:
    return x.transpose(1, 2).contiguous()


def binomial(x: Tensor) -> Tensor:
    weights = list(enumerate((1, 4, 6, 4, 1)))
    wide = x.int()
    rows = sum(w * wide[i : i + x.shape[0] - 4] for i, w in weights)
    sums = sum(w * rows[:, i : i + x.shape[1] - 4] for i, w in weights)
    return ((sums + 128) >> 8).byte()


def transformer(x: Tensor, qkv: Tensor, merge: Tensor, up: Tensor, down: Tensor) -> Tensor:
    tokens, width = x.shape
    for layer in range(len(qkv)):
        wide = functional.rms_norm(x, (width,), eps=1e-5) @ qkv[layer].T
        q, k, v = wide.view(1, tokens, 3, -1, 64).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + mixed[0].transpose(0, 1).reshape(tokens, width) @ merge[layer].T
        wide = functional.rms_norm(x, (width,), eps=1e-5) @ up[layer].T
        x = x + functional.silu(wide) @ down[layer].T
    return x
