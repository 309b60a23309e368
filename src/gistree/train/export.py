"""Torch modules to int8 ONNX graphs, and their weights back again."""

import copy
import logging
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

_SMALLEST_QUANTISED = 20_000  # Smaller layers gain nothing.


class Int8Weights(nn.Module):
    """A weight matrix in int8, with a scale for each row."""

    codes: Tensor
    scales: Tensor

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        scales = weight.detach().float().abs().amax(1).clamp(min=1e-8) / 127
        self.register_buffer("codes", (weight.detach() / scales[:, None]).round().to(torch.int8))
        self.register_buffer("scales", scales)


class Int8Embedding(Int8Weights):
    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.codes).float() * self.scales[ids].unsqueeze(-1)


class Int8Linear(Int8Weights):
    """Exports as ONNX Runtime's fused operator, which quantises its input as it comes."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__(layer.weight)
        self.register_buffer("columns", self.codes.T.contiguous())
        del self.codes
        self.bias = layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            [inputs, self.get_buffer("columns"), self.scales, None, self.bias],
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.scales)),
            version=1,
        )


def export_graph(
    module: nn.Module,
    inputs: Mapping[str, Tensor],
    dynamic_axes: Mapping[str, Sequence[int]],
    outputs: Sequence[str],
    path: Path,
    linear: Callable[[nn.Linear], nn.Module] | None = Int8Linear,
) -> None:
    """Export `module(**inputs)`. The sample's dynamic axes must each be 2 or longer.

    `linear` replaces the large linear layers; with None, the whole graph stays in float32.
    """
    shared = {id(weight): weight for weight in module.parameters()}
    module = copy.deepcopy(module, shared).eval()
    for name, part in list(module.named_modules()) if linear else ():
        if linear and isinstance(part, nn.Linear | nn.Embedding) and part.weight.numel() >= _SMALLEST_QUANTISED:
            module.set_submodule(name, linear(part) if isinstance(part, nn.Linear) else Int8Embedding(part.weight))
    shapes = {name: dict.fromkeys(dynamic_axes.get(name, ()), torch.export.Dim.DYNAMIC) for name in inputs}
    for noisy in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(noisy).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            module,
            kwargs=dict(inputs),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=shapes,
            opset_version=20,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for item in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del item.metadata_props[:]  # Stack traces, with the paths of this machine.
    onnx.save(model, path)


def read_weights(graph: bytes) -> dict[str, Tensor]:
    """The weights in an exported graph, in float32, by their torch names."""
    stored = onnx.load_from_string(graph).graph.initializer
    weights = {item.name: torch.from_numpy(onnx.numpy_helper.to_array(item).copy()) for item in stored}
    for name in [name for name in weights if name.endswith((".codes", ".columns"))]:
        layer, _, kind = name.rpartition(".")
        rows = weights[name] if kind == "codes" else weights[name].T
        weights[f"{layer}.weight"] = rows * weights[f"{layer}.scales"][:, None]
    return weights
