"""Export a pretrained encoder for `treebank.edu_encoder`."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from gistree.errors import ModelError
from gistree.runtime.model_folder import ModelFolder, write_model_folder
from gistree.train.backbone import load_backbone
from gistree.train.export import export_graph


class PackedEncoder(nn.Module):
    """Reads several texts laid end to end. A subword attends only to those of the same owner."""

    def __init__(self, backbone: Any) -> None:
        super().__init__()
        self.backbone = backbone

    def forward(self, ids: Tensor, positions: Tensor, owners: Tensor) -> Tensor:
        mask = torch.where(owners[:, None] == owners, 0.0, -1e4)[None, None]
        states: Tensor = self.backbone.embeddings(input_ids=ids[None], position_ids=positions[None])
        for layer in self.backbone.encoder.layer:
            states = layer(states, mask)
        return states[0]


def export_edu_encoder(name: str, path: Path) -> ModelFolder:
    """Write the folder of an `EduEncoder`, from a BERT on Hugging Face or in a folder."""
    backbone, tokenizer = load_backbone(name)
    if backbone.config.model_type != "bert":
        raise ModelError(
            f"'{name}' is a {backbone.config.model_type} model, but a BERT is needed, such as e5 or MiniLM"
        )
    sample = {"ids": torch.arange(5), "positions": torch.arange(5), "owners": torch.tensor([0, 0, 1, 1, 1])}
    with write_model_folder(path, "sentiment", (), {}) as folder:
        axes = dict.fromkeys(sample, (0,))
        export_graph(PackedEncoder(backbone), sample, axes, ["states"], folder / "encoder.onnx")
        tokenizer.save(str(folder / "tokenizer.json"))
    return ModelFolder.open(path, "sentiment")
