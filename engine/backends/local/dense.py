"""A dense layer in 8-bit integers, which x86 processors multiply two to four times as fast."""

import platform
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

Layer = Callable[[Tensor], Tensor]

_ZERO = 128  # inputs are unsigned


def exact(weight: Tensor, bias: Tensor) -> Layer:
    return partial(functional.linear, weight=weight.float(), bias=bias.float())


def fast(weight: Tensor, bias: Tensor) -> Layer:
    on_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return _Integers(weight.float(), bias.float()) if on_x86 else exact(weight, bias)


class _Integers:
    """Each token has a scale of its own.

    PyTorch's ready-made layer has one for the whole batch. A few tokens in these models are far
    larger than the rest, and a score would depend on what else was in its batch.
    """

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        # Without VNNI, products are summed in pairs in 16 bits, which larger weights overflow.
        largest = 127 if torch.cpu.get_capabilities().get("avx512_vnni") else 63
        self._scales = weight.abs().amax(1) / largest
        rounded = (weight / self._scales[:, None]).round_().to(torch.int8)
        self._weight = torch.ops.onednn.qlinear_prepack(rounded, None)
        self._zeros = torch.zeros(len(bias), dtype=torch.long)
        self._bias = bias

    def __call__(self, tokens: Tensor) -> Tensor:
        scales = tokens.abs().amax(1, keepdim=True) / 127
        rounded = (tokens / scales).add_(_ZERO + 0.5).to(torch.uint8)
        inputs, weights = (rounded, 1.0, _ZERO), (self._weight, self._scales, self._zeros)
        as_floats: tuple[object, ...] = (1.0, 0, torch.float32, "none", [], "")
        product = torch.ops.onednn.qlinear_pointwise(*inputs, *weights, None, *as_floats)
        return torch.addcmul(self._bias, product, scales)
