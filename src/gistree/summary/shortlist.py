"""A cheap first pass over every sentence, which narrows a long text to what is worth reading closely."""

import numpy as np
from numpy.typing import NDArray

from gistree.summary.source import Source
from gistree.summary.terms import Floats, scaled

SHORTLIST_WORDS = 700
_WORDS_READ_PER_WORD_KEPT = 4


def promise(source: Source, question: str) -> Floats:
    """Question terms in and around each sentence, or else centrality; and a bonus for opening a passage."""
    index = source.index
    opening = 0.5 ** np.array([min(sentence.position, 30) for sentence in source.sentences])
    matches = index.bm25(question)
    if not matches.any():
        return scaled(index.centrality) + opening
    return scaled(matches) + scaled(index.bm25(question, reach=2)) + 0.7 * opening


def shortlist(source: Source, question: str, wanted: int, least: int = SHORTLIST_WORDS) -> NDArray[np.int64]:
    """The numbers of the most promising sentences, in reading order: all of them, unless the text is long."""
    room = max(least, _WORDS_READ_PER_WORD_KEPT * wanted)
    if source.words.sum() <= 1.5 * room:
        return np.arange(len(source.sentences))
    chosen: dict[str, int] = {}
    for number in np.argsort(-promise(source, question), kind="stable").tolist():
        if chosen.setdefault(source.sentences[number].text, number) == number:
            room -= min(int(source.words[number]), 100)  # One huge block must not crowd out the rest.
        if room <= 0:
            break
    return np.array(sorted(chosen.values()), dtype=np.int64)
