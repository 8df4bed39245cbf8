"""Matrix products and LSTM steps for sampling, in the quickest precision that a processor has."""

import torch
from torch import Tensor

_BYTE = 127
_OUTPUT = 63  # seven bits: AVX2 adds pairs of byte products in 16 bits, which eight could overflow


def has_byte_products() -> bool:
    return torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def best_precision(device: torch.device) -> str:
    if device.type == "cuda":
        return "float16"
    return "int8" if has_byte_products() else "float32"


def quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Bytes, and the scale that restores each row: [rows, n] -> [rows, n], [rows]"""
    scale = weight.abs().amax(dim=1).clamp(min=1e-12) / _BYTE
    return (weight / scale[:, None]).round().to(torch.int8), scale


class Dense:
    """Multiplies LSTM outputs by a matrix."""

    def __init__(self, weight: Tensor, dtype: torch.dtype) -> None:
        self._weight = weight.T.to(dtype).contiguous()

    def __call__(self, outputs: Tensor, plus: Tensor) -> Tensor:
        """[n, in], [n, out] or [out] -> [n, out], as floats of the same type as `plus`"""
        if plus.dtype == outputs.dtype:
            return torch.addmm(plus, outputs, self._weight)
        return (outputs @ self._weight).to(plus.dtype).add_(plus)


class ByteDense(Dense):
    """LSTM outputs lie in (-1, 1), so bytes need no scale from the batch, and a row's result does
    not depend on the rows beside it."""

    def __init__(self, weight: Tensor) -> None:
        weight, scale = quantise(weight)
        self._scale, self._zeros = scale / _OUTPUT, torch.zeros(len(scale), dtype=torch.long)
        # Torch's own product of bytes is the quickest with VNNI, and a naive loop without it.
        self._vnni = torch.cpu._is_vnni_supported()
        pack = torch.ops.onednn.qlinear_prepack
        self._weight = weight.T.contiguous() if self._vnni else pack(weight, None)

    def __call__(self, outputs: Tensor, plus: Tensor) -> Tensor:
        if self._vnni:
            sums = torch._int_mm(outputs, self._weight).float()
            return torch.addcmul(plus, sums, self._scale, out=sums)
        unsigned = ((outputs + _OUTPUT).view(torch.uint8), 1.0, _OUTPUT)
        weights = (self._weight, self._scale, self._zeros, None)
        as_floats = (1.0, 0, torch.float32, "none", list[float](), "")
        return torch.ops.onednn.qlinear_pointwise(*unsigned, *weights, *as_floats).add_(plus)


def _tanh(values: Tensor) -> Tensor:
    """On a CPU, torch's own tanh takes ten times as long as its sigmoid."""
    return values.tanh() if values.is_cuda else (values * 2).sigmoid_().mul_(2).sub_(1)


def lstm_step(gates: Tensor, cell: Tensor, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
    """The new output, as a `Dense` of this type takes it, and the new cell. Overwrites `gates`."""
    new = _tanh(gates.chunk(4, dim=1)[2])
    admit, keep, _, emit = gates.sigmoid_().chunk(4, dim=1)
    cell = (keep * cell).addcmul_(admit, new)
    output = _tanh(cell).mul_(emit)
    return (output.mul_(_OUTPUT).round_() if dtype == torch.int8 else output).to(dtype), cell
