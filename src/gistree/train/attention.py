"""Self-attention for pretrained encoders, in the forms that a CPU trains and runs fastest."""

from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface

MODEL_OPTIONS: dict[str, Any] = {"attn_implementation": "gistree", "dtype": torch.float32}
"""Pass these when loading a transformers model."""


def _attend(
    module: torch.nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    scaling: float,
    **_: Any,
) -> tuple[Tensor, None]:
    """Takes [batch, heads, length, size] and returns [batch, length, heads, size], with no dropout.

    On a CPU, plain products train twice as fast as torch's fused kernel.
    """
    if torch.compiler.is_exporting():
        return _fused_in_onnx(query, key, value, mask, scaling), None
    scores = (query * scaling) @ key.transpose(2, 3)
    if mask is not None:
        scores = scores.add_(mask.clamp(min=-1e9))
    return (scores.softmax(-1).to(value.dtype) @ value).transpose(1, 2), None


def _fused_in_onnx(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, scaling: float) -> Tensor:
    batch, heads, length, size = query.shape
    inputs = [part.transpose(1, 2).reshape(batch, length, heads * size) for part in (query, key, value)]
    output = torch.onnx.ops.symbolic(
        "com.microsoft::MultiHeadAttention",
        inputs if mask is None else [*inputs, None, None, mask],
        {"num_heads": heads, "scale": scaling},
        dtype=query.dtype,
        shape=inputs[0].shape,
        version=1,
    )
    return output.reshape(batch, length, heads, size)


def _mask(**arguments: Any) -> Tensor | None:
    """No mask at all, unless there is padding or the layer attends locally."""
    if arguments.get("attention_mask") is None and arguments.get("local_size") is None:
        return None
    mask: Tensor | None = AttentionMaskInterface()["eager"](**arguments)
    return mask


AttentionInterface.register("gistree", _attend)
AttentionMaskInterface.register("gistree", _mask)
