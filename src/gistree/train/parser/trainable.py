"""A parser in torch: its network, with what is needed to run it."""

import inspect
from dataclasses import dataclass
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import nn

from gistree.parsing.model import ParserModel
from gistree.parsing.settings import Label, ParserSettings
from gistree.runtime.graph import Array, Graph
from gistree.train.backbone import load_backbone
from gistree.train.loop import device_of
from gistree.train.parser.config import ParserConfig
from gistree.train.parser.network import build_network


@dataclass
class TrainableParser:
    config: ParserConfig
    labels: list[Label]
    tokenizer: Tokenizer
    backbone_shape: dict[str, Any]
    parts: nn.ModuleDict
    origin: str = ""
    """The checksums of the model that training started from, if any."""
    calibration: list[float] | None = None

    @classmethod
    def new(cls, config: ParserConfig, labels: list[Label]) -> "TrainableParser":
        backbone, tokenizer = load_backbone(config.encoder.name, config.encoder.layers)
        parts = build_network(backbone, config, len(labels))
        return cls(config, labels, tokenizer, backbone.config.to_diff_dict(), parts)

    @property
    def settings(self) -> ParserSettings:
        network, encoder = self.config.network, self.config.encoder
        return ParserSettings(
            labels=self.labels,
            segmenter=network.segmenter,
            decoder=network.decoder,
            heads=network.heads,
            state_size=network.state_size,
            word_size=encoder.word_size,
            window=encoder.window,
            margin=encoder.margin,
            calibration=self.calibration,
        )

    def runnable(self) -> ParserModel:
        """The same pipeline that users run, on torch in place of ONNX Runtime."""
        return ParserModel(self.settings, self.tokenizer, {name: _as_graph(part) for name, part in self.parts.items()})


def _as_graph(module: nn.Module) -> Graph:
    names = list(inspect.signature(module.forward).parameters)

    @torch.no_grad()
    def run(**arrays: Array) -> list[Array]:
        outputs = module(*(torch.as_tensor(arrays[name], device=device_of(module)) for name in names))
        return [output.cpu().numpy() for output in outputs]

    return run
