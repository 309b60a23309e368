"""Hashed features of many parser states at once: those of Wang et al. that need no syntactic parser."""

import re
from collections.abc import Sequence
from itertools import accumulate
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from gistree.document import Document
from gistree.treebank.breaks import Break, find_breaks

FEATURES = 2**19
DOCUMENT_EDGE = Break.PARAGRAPH + 1
TOKEN = re.compile(r"\w+|\S")

Ints = NDArray[np.int64]


class EduTable:
    """One row for each EDU of some documents, after a row 0 that stands for no EDU."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.starts = list(accumulate((len(document.edus) for document in documents), initial=1))
        rows, breaks = [(0, 0, 0, 0, 0)], [int(DOCUMENT_EDGE)]
        for document in documents:
            breaks += [*find_breaks(document, punctuation=False), DOCUMENT_EDGE][: len(document.edus)]
            for edu in document.edus:
                tokens = TOKEN.findall(edu.text.lower())
                padded = tokens if len(tokens) > 1 else [*tokens, "", ""]
                words = (crc32(padded[at].encode(errors="replace")) for at in (0, 1, -2, -1))
                rows.append((*words, len(tokens)))  # type: ignore[arg-type]
        self.first, self.second, self.last_but_one, self.last, lengths = np.array(rows).T.copy()
        self.tokens_through = lengths.cumsum()
        self.break_after = np.array(breaks)
        self.break_before = np.roll(self.break_after, 1)
        self.sentence = (self.break_before >= Break.SENTENCE).cumsum()
        self.paragraph = (self.break_before >= Break.PARAGRAPH).cumsum()


def _bucket(counts: Ints) -> Ints:
    return np.asarray(np.ceil(np.log2(1 + np.maximum(counts, 0))), np.int64)


def _together(*columns: Ints) -> Ints:
    mixed = columns[0]
    for column in columns[1:]:
        mixed = mixed * 1_000_003 + column
    return mixed


def level_of(table: EduTable, views: Ints) -> Ints:
    """Whether the top two subtrees lie in one sentence (0), in one paragraph (1) or neither (2)."""
    first, last = views[:, 0], views[:, 5]
    across = table.sentence[first] != table.sentence[last], table.paragraph[first] != table.paragraph[last]
    return np.asarray(np.sum(across, axis=0), np.int64)


def featurize(table: EduTable, views: Ints, extra: Sequence[Ints] = ()) -> csr_matrix:
    """One row for each `State.view`. `extra` columns are features alone and with the opening words."""
    fields = views.T.copy()
    left, top, front, below = fields[0:4], fields[4:8], fields[8], fields[9]
    # The breaks before, between and after the top two subtrees say most of what is known of the state.
    before = np.where(left[0] > 0, table.break_before[left[0]], -1)
    between = table.break_before[top[0]]
    after = np.where(front > 0, table.break_before[front], -1)
    level = level_of(table, views)
    place = _together(between, after)
    columns = [level, place, _together(before, place, level), _together(place, left[3], top[3])]
    sizes = []
    for first, last, head, action in (left, top):
        edus = _bucket(last - first + 1)
        sentences = _bucket(table.sentence[last] - table.sentence[first])
        paragraphs = _bucket(table.paragraph[last] - table.paragraph[first])
        tokens = _bucket(table.tokens_through[last] - table.tokens_through[first - 1])
        shape = _together(np.minimum(sentences, 1), np.minimum(paragraphs, 1))
        sizes.append((edus, tokens, shape))
        for word in (table.first[first], table.first[head], table.last[last]):
            columns += [word, _together(word, place)]
        columns += [
            _together(table.first[first], table.second[first]),
            _together(table.last_but_one[last], table.last[last]),
            table.second[head],
            table.last_but_one[head],
            action,
            *(_together(size, place) for size in (edus, sentences, paragraphs, tokens)),
        ]
    columns += [_together(*pair, between) for pair in zip(*sizes, strict=True)]
    columns += [
        _together(before, place, sizes[0][2], sizes[1][2]),
        table.first[front],
        table.last[front],
        _together(table.first[front], place),
        _together(table.first[front], table.second[front]),
        _together(table.first[front], table.last[top[1]]),
        _together(table.first[front], table.first[top[0]]),
        _together(table.first[top[0]], table.first[left[0]]),
        _together(table.first[top[0]], table.last[left[1]]),
        _together(table.last[left[1]], table.last[top[1]], place),
        _together(table.break_after[front], place),
        _together(table.last[below], place),
    ]
    for column in extra:
        columns += [column, _together(column, table.first[top[0]]), _together(column, table.first[left[0]])]
    keys = np.stack(columns, axis=1) * 128 + np.arange(len(columns))
    indices = (keys * 0x2545F4914F6CDD1D >> 40 & FEATURES - 1).astype(np.int32).ravel()
    row_starts = np.arange(0, len(indices) + 1, len(columns), dtype=np.int32)
    return csr_matrix((np.ones(len(indices), np.float32), indices, row_starts), shape=(len(views), FEATURES))
