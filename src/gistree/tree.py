"""Discourse trees, stored flat so that no depth overflows a stack."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True, slots=True)
class Node:
    """A relation between adjacent runs of EDUs: k children have k+1 `bounds` and k letters, N or S."""

    bounds: tuple[int, ...]
    nuclearity: str
    relation: str | None = None
    confidence: float | None = None

    @property
    def start(self) -> int:
        return self.bounds[0]

    @property
    def end(self) -> int:
        return self.bounds[-1]

    @property
    def children(self) -> list[tuple[int, int]]:
        """The half-open range of EDUs under each child."""
        return list(pairwise(self.bounds))


@dataclass(frozen=True)
class Tree:
    """The nodes over `size` EDUs, in pre-order. It is a forest if no node spans them all."""

    size: int = 0
    nodes: tuple[Node, ...] = ()

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)
