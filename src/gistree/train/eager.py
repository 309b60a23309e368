"""Torch modules in the place of ONNX graphs, so that training runs the pipeline that users run."""

import inspect

import torch
from torch import nn

from gistree.runtime.graph import Array, Graph
from gistree.train.loop import device_of


def as_graph(module: nn.Module) -> Graph:
    names = list(inspect.signature(module.forward).parameters)

    @torch.no_grad()
    def run(**arrays: Array) -> list[Array]:
        outputs = module(*(torch.as_tensor(arrays[name], device=device_of(module)) for name in names))
        return [output.cpu().numpy() for output in outputs]

    return run
