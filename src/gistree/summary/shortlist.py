"""A cheap first pass over every sentence, which narrows a long text to what is worth reading closely."""

import numpy as np
from numpy.typing import NDArray

from gistree.summary.source import Source
from gistree.summary.terms import Floats, Related, scaled

_LEAST_WORDS_READ = 700
_WORDS_READ_PER_WORD_KEPT = 4


def promise(source: Source, question: str, related: Related | None = None) -> Floats:
    """Question terms in and around each sentence, its centrality, and a bonus for opening a passage."""
    index = source.index
    opening: Floats = 0.5 ** np.array([min(sentence.position, 30) for sentence in source.sentences])
    central = scaled(index.centrality)
    matches = index.bm25(question, 0, related)
    if not matches.any():
        return central + opening
    return scaled(matches) + scaled(index.bm25(question, 2, related)) + 0.2 * central + 0.7 * opening


def shortlist(
    source: Source, question: str, wanted: int, related: Related | None = None
) -> NDArray[np.int64]:
    """The numbers of the most promising sentences, in reading order: all of them, unless the text is long."""
    room = max(_LEAST_WORDS_READ, _WORDS_READ_PER_WORD_KEPT * wanted)
    if source.words.sum() <= 1.5 * room:
        return np.arange(len(source.sentences))
    chosen: dict[str, int] = {}
    for number in np.argsort(-promise(source, question, related), kind="stable").tolist():
        if chosen.setdefault(source.sentences[number].text, number) == number:
            room -= min(int(source.words[number]), 100)  # One huge block must not crowd out the rest.
        if room <= 0:
            break
    return np.array(sorted(chosen.values()), dtype=np.int64)
