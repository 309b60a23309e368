"""How long a summary may be."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real

from gistree.errors import UsageError


def count_words(text: str) -> int:
    return len(text.split())


@dataclass(frozen=True)
class Budget:
    """At most one ceiling: `words`, `sentences`, a `ratio` of the input, or `max_length` by `length`.

    `length` measures a string, as an LLM's tokenizer would. It also measures a `ratio`, if given with one.
    """

    words: int | None = None
    sentences: int | None = None
    ratio: float | None = None
    max_length: int | None = None
    length: Callable[[str], int] | None = None

    def __post_init__(self) -> None:
        counts = {"words": self.words, "sentences": self.sentences, "max_length": self.max_length}
        given = [name for name, value in (counts | {"ratio": self.ratio}).items() if value is not None]
        if len(given) > 1:
            raise UsageError(f"give one budget, not both {given[0]} and {given[1]}")
        for name, value in counts.items():
            if value is not None and not (_is_number(value, Integral) and value >= 0):
                raise UsageError(f"{name} must be a whole number, 0 or more, not {value!r}")
        if self.ratio is not None and not (_is_number(self.ratio, Real) and 0 <= self.ratio <= 1):
            raise UsageError(f"ratio must be between 0 and 1, not {self.ratio!r}")
        if self.max_length is not None and self.length is None:
            raise UsageError("max_length needs length, a function that measures a string")
        if self.length is not None and (
            given not in (["max_length"], ["ratio"]) or not callable(self.length)
        ):
            raise UsageError("length must be a function that measures a string, with max_length or ratio")

    @property
    def measure(self) -> Callable[[str], int]:
        return self.length or count_words

    def ceiling(self, texts: tuple[str, ...]) -> int | None:
        """The most that `measure` may give for a summary of `texts`, if length is what is limited."""
        if self.ratio is not None:
            return math.floor(round(self.ratio * sum(map(self.measure, texts)), 6))  # 0.29 * 100 is 28.99…
        return self.max_length if self.words is None else self.words


def _is_number(value: object, kind: type) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)
