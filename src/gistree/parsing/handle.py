"""A small picklable stand-in for a parser, so that a task can name one without carrying it."""

import threading
from dataclasses import dataclass
from functools import lru_cache

from gistree.errors import ModelError
from gistree.parsing.parser import Parser
from gistree.runtime.model_folder import ModelFolder

_loading = threading.Lock()


@dataclass(frozen=True)
class ParserHandle:
    model: str
    fingerprint: str
    scope: str = "document"
    language: str | None = None

    @classmethod
    def of(cls, model: str, scope: str = "document", language: str | None = None) -> "ParserHandle":
        folder = ModelFolder.open(model, "parser")
        # A bundled model goes by its name, as each machine may have gistree in another place.
        where = str(model) if folder.path.is_absolute() else str(folder.path.resolve())
        return cls(where, folder.fingerprint, scope, language)

    def load(self) -> Parser:
        """The parser, loaded once a process. It runs on the calling thread."""
        with _loading:
            return _load(self)


@lru_cache(maxsize=2)
def _load(handle: ParserHandle) -> Parser:
    if ModelFolder.open(handle.model, "parser").fingerprint != handle.fingerprint:
        raise ModelError(
            f"a worker's copy of the model '{handle.model}' differs from the one that was asked for"
        )
    return Parser(handle.model, threads=1, scope=handle.scope, language=handle.language)
