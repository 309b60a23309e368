"""The settings in a summariser's manifest. The defaults are those of a model that lacks them."""

import math
from dataclasses import dataclass

import numpy as np

from gistree.summary.terms import Floats

_MOST_SENTENCES = 10  # When the model picks the length.
_FEWEST_WORDS, _FEW_WORDS, _SHORT_TEXT_WORDS = 12, 60, 100
_FEW_WORDS_STEEPNESS = 3


@dataclass(frozen=True)
class SummarizerSettings:
    """With no budget, a sentence is kept if it scores at least `threshold` and `share` of the best score.

    With one, `floor_share` of the best is enough. A model that knows when there is no answer has a
    `calibration`: the weights, in the log odds of an answer, of its own logit, of `length_term` and of 1.
    That logit includes, by `teacher_weight`, the best sentence score that it learnt from a reranker.
    """

    window: int = 192
    features: int = 22
    threshold: float = 0.2
    share: float = 0.6
    floor_share: float = 0.12
    second_reading: bool = False
    teacher_weight: float = 0.0
    calibration: tuple[float, float, float] | None = None
    min_score: float = 0.0

    def count(self, values: Floats) -> int:
        kept = values >= max(self.threshold, self.share * values.max())
        return int(kept.sum().clip(1, _MOST_SENTENCES))

    def chances(self, logits: Floats, words: int) -> Floats | None:
        if self.calibration is None:
            return None
        slope, length_weight, bias = self.calibration
        return sigmoid(slope * logits + length_weight * length_term(words) + bias)


def length_term(words: int) -> float:
    """The longer the input, the likelier that some part of it looks like an answer by chance.

    In a sentence or two, with nothing around to support it, even an answer scores low.
    """
    few = math.log(min(max(words, _FEWEST_WORDS) / _FEW_WORDS, 1))
    return math.log(max(words / _SHORT_TEXT_WORDS, 1)) + _FEW_WORDS_STEEPNESS * few


def sigmoid(logits: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -logits))
