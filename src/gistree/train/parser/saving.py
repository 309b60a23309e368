"""A parser in torch to a model folder, and back."""

import inspect
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch

from gistree.parsing.features import Outline
from gistree.parsing.model import edu_tables, parser_inputs, pointer_inputs
from gistree.parsing.pointing import Step
from gistree.train.export import export_graph
from gistree.train.parser.trainable import TrainableParser

_OUTPUTS = {
    "encoder": ["states", "tags"],
    "edus": ["vectors", "sums", "salient_sums"],
    "splits": ["scores", "next_state"],
    "labels": ["scores"],
    "pointer": ["scores", "next_state"],
}


def export_graphs(parser: TrainableParser, folder: Path) -> None:
    outline = Outline(np.resize([2, 0, 1, 0, 0], 23), np.ones(23, np.int64))
    step = Step.of([(0, 5, 1, 2, 0), (5, 9, 1, 2, 1)], [np.arange(1, 5), np.arange(6, 9)])
    step_arrays = pointer_inputs(step) | parser_inputs(step, outline)
    sample = {name: torch.tensor(array) for name, array in (outline.edu_inputs() | step_arrays).items()}
    sample |= {name: torch.ones(1, 13, dtype=torch.int64) for name in ("ids", "shapes")}
    sample["words"] = torch.zeros(23, parser.config.encoder.word_size)
    sample["state"] = torch.zeros(3, parser.config.network.state_size)
    with torch.no_grad():
        sample |= edu_tables(parser.parts["edus0"](sample["words"], *map(sample.get, outline.edu_inputs())))
    for name, part in parser.parts.items():
        inputs = {key: sample[key] for key in inspect.signature(part.forward).parameters}
        if name == "pointer":
            inputs["items"] = inputs["items"][:, :2].clone()
        axes = dict.fromkeys(inputs, (int(name == "encoder"),))
        export_graph(part, inputs, axes, _OUTPUTS[name.rstrip("0123456789")], folder / f"{name}.onnx")
