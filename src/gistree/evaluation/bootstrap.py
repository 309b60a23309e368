"""Confidence intervals, by resampling documents."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RESAMPLES = 2000
_CELLS_AT_ONCE = 1 << 21


def interval(counts: Floats, statistic: Callable[[Floats], Floats], seed: int = 0) -> tuple[float, float]:
    """The 95% percentile interval of a statistic of column sums.

    `counts` has a row for each document. `statistic` maps rows of sums to one number a row.
    """
    generator = np.random.default_rng(seed)
    size = len(counts)
    step = max(1, _CELLS_AT_ONCE // counts.size)
    columns = np.ascontiguousarray(counts.T)  # Sums along memory are several times as fast.
    draws = (
        generator.integers(size, size=(min(step, RESAMPLES - done), size))
        for done in range(0, RESAMPLES, step)
    )
    values = [statistic(columns.take(drawn, axis=1).sum(axis=2).T) for drawn in draws]
    low, high = np.percentile(np.concatenate(values), [2.5, 97.5])
    return float(low), float(high)
