"""Overlapping windows, for encoders that read only so much at once."""

from typing import NamedTuple


class Window(NamedTuple):
    """The encoder reads `start:end`; its output counts for `keep_start:keep_end`."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def cut_windows(length: int, size: int, margin: int, multiple: int = 1) -> list[Window]:
    """The fewest windows of one length, at most `size`, that give each position `margin` of context.

    With a `multiple`, windows are widened until, with a start and an end token, they are a multiple of it.
    """
    if length <= size:
        return [Window(0, length, 0, length)]
    count = -(-(length - 2 * margin) // (size - 2 * margin))
    width = -(-(length + 2 * margin * (count - 1)) // count)
    width = min(length, width + -(width + 2) % multiple)
    starts = [index * (length - width) // (count - 1) for index in range(count)]
    seams = [0, *((starts[index] + width + starts[index + 1]) // 2 for index in range(count - 1)), length]
    return [Window(start, start + width, *seams[index : index + 2]) for index, start in enumerate(starts)]
