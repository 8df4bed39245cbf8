"""Matrix products and LSTM steps for sampling, in the quickest precision that a processor has."""

import torch
from torch import Tensor

_BYTE = 127


def best_precision(device: torch.device) -> str:
    if device.type == "cuda":
        return "float16"
    # Without these instructions the narrow types are emulated, and slower than float32.
    if torch.cpu._is_vnni_supported():
        return "int8"
    return "bfloat16" if torch.cpu._is_avx512_bf16_supported() else "float32"


def quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Bytes, and the scale that restores each row: [rows, n] -> [rows, n], [rows]"""
    scale = weight.abs().amax(dim=1).clamp(min=1e-12) / _BYTE
    return (weight / scale[:, None]).round().to(torch.int8), scale


class Dense:
    """Multiplies LSTM outputs by a matrix.

    Those always lie in (-1, 1), so bytes need no scale from the batch, and a row's result does
    not depend on the rows beside it.
    """

    def __init__(self, weight: Tensor, dtype: torch.dtype) -> None:
        self._scale = None
        if dtype == torch.int8:
            weight, scale = quantise(weight)
            self._scale = scale / _BYTE
        self._weight = weight.T.to(dtype).contiguous()

    def __call__(self, outputs: Tensor, plus: Tensor) -> Tensor:
        """[n, in], [n, out] or [out] -> [n, out], as floats of the same type as `plus`"""
        if self._scale is None:
            if plus.dtype == outputs.dtype:
                return torch.addmm(plus, outputs, self._weight)
            return (outputs @ self._weight).to(plus.dtype).add_(plus)
        sums = torch._int_mm(outputs, self._weight).float()
        return torch.addcmul(plus, sums, self._scale, out=sums)


def _tanh(values: Tensor) -> Tensor:
    """On a CPU, torch's own tanh takes ten times as long as its sigmoid."""
    return values.tanh() if values.is_cuda else (values * 2).sigmoid_().mul_(2).sub_(1)


def lstm_step(gates: Tensor, cell: Tensor, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
    """The new output, as a `Dense` of this type takes it, and the new cell. Overwrites `gates`."""
    new = _tanh(gates.chunk(4, dim=1)[2])
    admit, keep, _, emit = gates.sigmoid_().chunk(4, dim=1)
    cell = (keep * cell).addcmul_(admit, new)
    output = _tanh(cell).mul_(emit)
    return (output.mul_(_BYTE).round_() if dtype == torch.int8 else output).to(dtype), cell
