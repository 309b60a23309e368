"""The summariser's batches, loss and dev scores, for the shared training loop."""

from collections.abc import Callable
from dataclasses import replace
from itertools import batched
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from gistree.runtime.graph import Array
from gistree.summary.features import FEATURE_COUNT
from gistree.summary.model import SummarizerModel
from gistree.summary.settings import SummarizerSettings
from gistree.summary.windows import to_arrays
from gistree.train.eager import as_graph, as_tensors
from gistree.train.loop import device_of
from gistree.train.summarizer.config import Mix, SummarizerConfig
from gistree.train.summarizer.data import TrainingData
from gistree.train.summarizer.examples import Example
from gistree.train.summarizer.network import Encoder, Head
from gistree.train.summarizer.teacher import scoring_layer
from gistree.train.summarizer.tuning import dev_scores, fit_settings, try_rows

_RANKING_WEIGHT, _RELEVANCE_WEIGHT, _FOCUS_WEIGHT, _ANSWER_WEIGHT = 1.0, 2.0, 0.5, 2.0
_TEACHER_MEAN, _TEACHER_SPREAD = -5.0, 5.0
_WINDOWS_SORTED_TOGETHER = 1000


class SummarizerTask:
    def __init__(
        self, config: SummarizerConfig, backbone: Any, tokenizer: Tokenizer, data: TrainingData
    ) -> None:
        torch.manual_seed(config.schedule.seed)
        self.config, self.tokenizer, self._data = config, tokenizer, data
        ranker = scoring_layer(config.encoder.name, backbone.config.architectures)
        self.backbone = Encoder(backbone, config.encoder)
        self.head = Head(backbone.config.hidden_size, config.head, ranker)
        self.network = nn.ModuleDict({"encoder": self.backbone, "head": self.head})
        self.fingerprint = f"{replace(config, card='')} {data.digest}" + " static" * config.encoder.static
        self.settings = SummarizerSettings(
            config.encoder.window,
            FEATURE_COUNT,
            second_reading=data.reads_again,
            teacher_weight=float(any(mix.distil for mix in config.mix.values())),
        )

    def batches(self, epoch: int, rng: np.random.Generator) -> list[list[Example]]:
        """Each set goes on from where the last epoch left it. Windows of like length share a batch."""
        drawn = []
        for name, examples in self._data.examples.items():
            order = np.random.default_rng(self.config.schedule.seed).permutation(len(examples))
            count = int(np.ceil(self.config.mix.get(name, Mix()).passes * len(examples)))
            drawn += [examples[order[n % len(order)]] for n in range(epoch * count, (epoch + 1) * count)]
        drawn = [drawn[n] for n in rng.permutation(len(drawn))]
        batches: list[list[Example]] = []
        for windows in batched(drawn, _WINDOWS_SORTED_TOGETHER, strict=False):
            pool = sorted(windows, key=lambda found: -len(found.window))
            while pool:
                size = max(self.config.batch_subwords // len(pool[0].window), 1)
                batches.append(pool[:size])
                del pool[:size]
        return [batches[n] for n in rng.permutation(len(batches))]

    def loss(self, batch: list[Example], rng: np.random.Generator) -> Tensor:
        """Each sentence's cross-entropy, as in the paper; then rank, teacher, focus and the answer."""
        arrays = to_arrays([example.window for example in batch]) | _target_arrays(batch)
        given = as_tensors(arrays, self.head)
        if self.backbone.frozen:
            states = nn.utils.rnn.pad_sequence([self._states(**to_arrays([e.window])) for e in batch], True)
        else:
            states = self.backbone(given["ids"], given["types"], given["mask"])
        keep, relevance, worth, answer = self.head(
            states, given["question"], given["words"], given["features"]
        )
        wanted, in_sentence = given["keep"].nan_to_num(), given["words"] >= 0
        worth = worth.gather(1, given["words"].flatten(1).clamp(min=0)).view_as(in_sentence)
        decide = functional.binary_cross_entropy_with_logits
        total = (
            _where_known(decide, keep, given["keep"])
            + _RANKING_WEIGHT * _softmax_loss(keep, wanted, in_sentence[:, :, 0]).sum()
            + _RELEVANCE_WEIGHT * _where_known(functional.smooth_l1_loss, relevance, given["relevance"])
            + _FOCUS_WEIGHT * (_softmax_loss(worth, given["focus"], in_sentence) * wanted).sum()
            + _ANSWER_WEIGHT * _where_known(decide, answer, given["answers"])
        )
        return total * self.config.encoder.window / self.config.batch_subwords

    def model(self) -> SummarizerModel:
        """The network as it stands, in the pipeline that users run."""
        return SummarizerModel(
            lambda **arrays: [self._states(**arrays)[None].cpu().numpy()],
            as_graph(self.head),
            self.tokenizer,
            self._data.related,
            self.settings,
        )

    def evaluate(self) -> dict[str, float]:
        """This also fits the settings to the network as it stands."""
        model, config = self.model(), self.config
        dev = {name: list(try_rows(model, rows, config.dev_words)) for name, rows in self._data.dev.items()}
        self.settings = fit_settings(
            replace(self.settings, calibration=None, min_score=0), dev, config.answers_given_up
        )
        return dev_scores(self.settings, dev)

    def _states(self, ids: Array, types: Array, **_: Array) -> Tensor:
        """One window's states, without gradients."""
        key = ids.tobytes()
        if not (self.backbone.frozen and key in self._data.states):
            self.backbone.eval()
            with torch.no_grad():
                device = device_of(self.backbone)
                states: Tensor = self.backbone(
                    torch.as_tensor(ids, device=device), torch.as_tensor(types, device=device)
                )[0]
            if not self.backbone.frozen:
                return states
            self._data.states[key] = states.half()
        return self._data.states[key].float()


def _where_known(loss: Callable[..., Tensor], outputs: Tensor, targets: Tensor) -> Tensor:
    return (loss(outputs, targets.nan_to_num(), reduction="none") * ~targets.isnan()).sum()


def _softmax_loss(logits: Tensor, targets: Tensor, present: Tensor) -> Tensor:
    """Cross-entropy over the last axis, against the targets as shares; nothing where they are all zero."""
    shares = targets / targets.sum(-1, keepdim=True).clamp(min=1)
    return -(logits.masked_fill(~present, -1e4).log_softmax(-1) * shares).sum(-1)


def _target_arrays(batch: list[Example]) -> dict[str, Array]:
    longest = max(len(wanted) for example in batch for wanted in example.focus)
    focus = np.zeros((len(batch), max(len(example.keep) for example in batch), longest), dtype=np.float32)
    keep, relevance = np.full((2, *focus.shape[:2]), np.nan, dtype=np.float32)
    answers = np.array([example.answers for example in batch], dtype=np.float32)
    for row, example in enumerate(batch):
        keep[row, : len(example.keep)] = example.keep
        if example.relevance is not None:
            relevance[row, : len(example.keep)] = (example.relevance - _TEACHER_MEAN) / _TEACHER_SPREAD
        for column, wanted in enumerate(example.focus):
            focus[row, column, : len(wanted)] = wanted
    return {"keep": keep, "relevance": relevance, "focus": focus, "answers": answers}
