"""Distillation: a teacher parses plain text, and its probabilities become a student's targets."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from gistree.document import Document
from gistree.formats.record import from_record, to_record
from gistree.outputs.atomic import atomic_write
from gistree.parsing.parser import Parser
from gistree.runtime.model_folder import ModelFolder
from gistree.runtime.threads import ordered_map
from gistree.text.layout import find_layout

_PIECE_CHARACTERS = 4000
_SMALLEST_PROBABILITY = 0.005


def taught_documents(
    texts: Iterable[str], teacher: str, cache: Path, threads: int | None = None
) -> Iterator[Document]:
    """Parse the texts in pieces of about 700 words. Each is kept in `cache`, so that no work is repeated."""
    parser = Parser(teacher, threads=1, language="any")
    salt = ModelFolder.open(teacher, "parser").fingerprint
    cache.mkdir(parents=True, exist_ok=True)

    def cached(piece: str) -> Document:
        path = cache / f"{hashlib.sha256(ascii((salt, piece)).encode()).hexdigest()[:24]}.json"
        if not path.exists():
            with atomic_write(path) as file:
                json.dump(to_record(teach(parser, piece)), file)
        return from_record(json.loads(path.read_bytes()))

    return ordered_map(cached, (piece for text in texts for piece in _pieces(text)), threads)


def teach(parser: Parser, text: str) -> Document:
    """A parsed document whose field `teacher` holds the probabilities behind each uncertain decision."""
    analysis = parser.analyse(text)
    if len(analysis.document.edus) < 2:
        return analysis.document
    tree, tags = analysis.tree, analysis.tag_probabilities.astype(float).round(3)
    unsure = (
        (tags.max(axis=1) < 1 - _SMALLEST_PROBABILITY) & analysis.words.may_cut & ~analysis.words.must_cut
    )
    labels = parser.model.settings.labels
    splits = []
    for split in tree.splits[:, 1].tolist():
        candidates, probabilities = tree.choices.get(split, (np.array([split]), np.ones(1)))
        splits.append([[int(candidates[index]) - split, share] for index, share in _likely(probabilities)])
    teacher = {
        "boundaries": [[int(analysis.words.starts[word]), *tags[word]] for word in np.flatnonzero(unsure)],
        "splits": splits,
        "labels": [[[*labels[index], share] for index, share in _likely(row)] for row in tree.labels],
    }
    return replace(parser.finish(analysis), fields={"teacher": teacher})


def _likely(probabilities: np.ndarray) -> list[tuple[int, float]]:
    indexes = np.flatnonzero(probabilities >= min(_SMALLEST_PROBABILITY, probabilities.max())).tolist()
    return [(index, round(float(probabilities[index]), 3)) for index in indexes]


def _pieces(text: str) -> Iterator[str]:
    """Runs of whole blocks."""
    start = 0
    for block in find_layout(text).blocks:
        if block.start - start >= _PIECE_CHARACTERS:
            yield text[start : block.start]
            start = block.start
    yield text[start:]
