"""Micro-averaged scores over a corpus."""

from collections.abc import Iterable

from gistree.document import Document
from gistree.evaluation.parseval import METRICS, tally


def score(pairs: Iterable[tuple[Document, Document]], *, sentence_level: bool = False) -> dict[str, float]:
    """F1 in percent for each metric, from (gold, predicted) pairs."""
    tallies = [tally(gold, predicted, sentence_level=sentence_level) for gold, predicted in pairs]
    scores = {}
    for metric in METRICS:
        counts = [each.counts[metric] for each in tallies if metric in each.counts]
        scores[metric] = 200 * sum(c[0] for c in counts) / max(1, sum(c[1] + c[2] for c in counts))
    return scores
