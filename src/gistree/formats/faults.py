"""The error that readers of tree files raise."""

from gistree.errors import InputError


class FormatError(InputError):
    """A tree file is broken at a given line."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"
