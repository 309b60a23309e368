"""A parser in torch: its network, with what is needed to run it."""

import zlib
from dataclasses import dataclass
from typing import Any

from tokenizers import Tokenizer
from torch import nn

from gistree.parsing.model import ParserModel
from gistree.parsing.settings import Label, ParserSettings
from gistree.train.backbone import load_backbone
from gistree.train.eager import as_graph
from gistree.train.parser.config import ParserConfig
from gistree.train.parser.network import build_network


@dataclass
class TrainableParser:
    config: ParserConfig
    labels: list[Label]
    tokenizer: Tokenizer
    backbone_shape: dict[str, Any]
    parts: nn.ModuleDict
    backbone_checksum: str = ""
    origin: str = ""
    """The fingerprint of the model that training started from, if any."""
    calibration: list[float] | None = None

    @classmethod
    def new(cls, config: ParserConfig, labels: list[Label]) -> "TrainableParser":
        backbone, tokenizer = load_backbone(config.encoder.name, config.encoder.layers)
        checksum = f"{zlib.crc32(backbone.get_input_embeddings().weight.detach().numpy()):08x}"
        parts = build_network(backbone, config, len(labels))
        return cls(config, labels, tokenizer, backbone.config.to_diff_dict(), parts, checksum)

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
            search_floor=network.search_floor,
        )

    def runnable(self) -> ParserModel:
        """The same pipeline that users run, on torch in place of ONNX Runtime."""
        return ParserModel(
            self.settings, self.tokenizer, {name: as_graph(part) for name, part in self.parts.items()}
        )
