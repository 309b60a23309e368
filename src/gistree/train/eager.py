"""Torch modules in the place of ONNX graphs, so that training runs the pipeline that users run."""

import inspect
from collections.abc import Mapping

import torch
from torch import nn

from gistree.runtime.graph import Array, Graph
from gistree.train.loop import device_of


def as_tensors(arrays: Mapping[str, Array], module: nn.Module) -> dict[str, torch.Tensor]:
    """The arrays, on the module's device."""
    device = device_of(module)
    return {name: torch.as_tensor(array, device=device) for name, array in arrays.items()}


def as_graph(module: nn.Module) -> Graph:
    names = list(inspect.signature(module.forward).parameters)

    @torch.no_grad()
    def run(**arrays: Array) -> list[Array]:
        outputs = module(*as_tensors({name: arrays[name] for name in names}, module).values())
        return [output.cpu().numpy() for output in outputs]

    return run
