"""Torch modules to int8 ONNX graphs, and their weights back again."""

import copy
import logging
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

_OPSET = 20
_BLOCK = 64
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


class BlockInt8Linear(Int8Weights):
    """Quantises each block of each input row apart, so that an outlier spoils no more than its block."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__(layer.weight.reshape(-1, _BLOCK))
        self.codes = (self.codes.short() + 128).to(torch.uint8).view(layer.out_features, -1, _BLOCK)
        self.sizes = {"K": layer.in_features, "N": layer.out_features}
        self.bias = layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = torch.onnx.ops.symbolic(
            "com.microsoft::MatMulNBits",
            [inputs, self.codes, self.scales],
            self.sizes | {"bits": 8, "block_size": _BLOCK, "accuracy_level": 4},
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], self.sizes["N"]),
            version=1,
        )
        return outputs if self.bias is None else outputs + self.bias


class FusedRecurrent(nn.Module):
    """Exports an LSTM or GRU that starts from zeros as ONNX operators; torch's exporter fixes its length."""

    def __init__(self, layers: nn.LSTM | nn.GRU) -> None:
        super().__init__()
        self.kind, self.size, self.batch_first = layers.mode, layers.hidden_size, layers.batch_first
        self.depth, self.directions = layers.num_layers, ["", "_reverse"][: 1 + layers.bidirectional]
        for name, weight in layers.named_parameters():
            self.register_parameter(name, weight)

    def forward(self, inputs: Tensor) -> tuple[Tensor, None]:
        states = inputs.transpose(0, 1) if self.batch_first else inputs
        options: dict[str, Any] = {"hidden_size": self.size}
        options["direction"] = "bidirectional" if len(self.directions) == 2 else "forward"
        options |= {"linear_before_reset": 1} if self.kind == "GRU" else {}
        for layer in range(self.depth):
            weights = [self._in_onnx_order(f"{name}_l{layer}") for name in ("weight_ih", "weight_hh")]
            bias = torch.cat([self._in_onnx_order(f"{name}_l{layer}") for name in ("bias_ih", "bias_hh")], 1)
            shape = (states.shape[0], len(self.directions), states.shape[1], self.size)
            states = torch.onnx.ops.symbolic(
                self.kind, [states, *weights, bias], options, dtype=inputs.dtype, shape=shape, version=_OPSET
            )
            states = states.transpose(1, 2).flatten(2)
        return states.transpose(0, 1) if self.batch_first else states, None

    def _in_onnx_order(self, name: str) -> Tensor:
        gates = [0, 3, 1, 2] if self.kind == "LSTM" else [1, 0, 2]
        weights = torch.stack([self.get_parameter(name + direction) for direction in self.directions])
        return torch.unflatten(weights, 1, (len(gates), self.size))[:, gates].flatten(1, 2)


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
    for name, part in list(module.named_modules()):
        if isinstance(part, nn.LSTM | nn.GRU):
            module.set_submodule(name, FusedRecurrent(part))
        elif (
            linear
            and isinstance(part, nn.Linear | nn.Embedding)
            and part.weight.numel() >= _SMALLEST_QUANTISED
        ):
            module.set_submodule(
                name, linear(part) if isinstance(part, nn.Linear) else Int8Embedding(part.weight)
            )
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
            opset_version=_OPSET,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    _drop_stack_traces(graph)
    # Folding constants renames some small weights. Spare copies let `read_weights` find them all.
    named = {item.name for item in graph.initializer}
    for name, weight in module.state_dict().items():
        if name not in named:
            graph.initializer.append(onnx.numpy_helper.from_array(weight.numpy(), name))
    onnx.save(model, path)


def _drop_stack_traces(graph: onnx.GraphProto) -> None:
    """The exporter notes where each node came from, with the user's paths."""
    parts: list[Any] = [
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    ]
    for part in parts:
        del part.metadata_props[:]
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                _drop_stack_traces(attribute.g)


def read_weights(graph: bytes) -> dict[str, Tensor]:
    """The weights in an exported graph, in float32, by their torch names."""
    stored = onnx.load_from_string(graph).graph.initializer
    weights = {item.name: torch.from_numpy(onnx.numpy_helper.to_array(item).copy()) for item in stored}
    for name in [name for name in weights if name.endswith((".codes", ".columns"))]:
        layer, _, kind = name.rpartition(".")
        rows = weights[name] if kind == "codes" else weights[name].T
        weights[f"{layer}.weight"] = rows * weights[f"{layer}.scales"][:, None]
    return weights
