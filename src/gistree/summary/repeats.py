"""Tell when a sentence says nothing that a kept one has not said."""

import re
from collections import defaultdict

from gistree.summary.guards import DENIAL
from gistree.summary.terms import find_words, stem

_FILLERS = frozenset(("a", "an", "the", "that", "also", "and", "indeed", "actually", "just", "really"))
# A difference in a number, a symbol, a condition or a denial is a difference in what is said.
_DECISIVE = re.compile(
    r"""\d+(?:[.,]\d+)*|[^\w\s.,;:!?'"()\[\]…–—\u00ad\u0300-\u036f\u200b]"""
    rf"|\b(?:without|only|if|unless|except)\b|{DENIAL}"
)
_LETTER_A = re.compile(r"(?!^A \w)\bA\b")  # As in "vitamin A", where it is no article.
_LEAST_SHARE = 0.7


class Repeats:
    """A repeat has most of a kept sentence's words and no others, in the same order but for a moved opening.

    Words must match because a likeness of meaning cannot tell "safe" from "unsafe".
    """

    def __init__(self) -> None:
        self._holders: defaultdict[str, list[tuple[list[str], list[str]]]] = defaultdict(list)

    def add(self, sentence: str) -> None:
        wording = _wording(sentence)
        for word in set(wording[0]):
            self._holders[word].append(wording)

    def __contains__(self, sentence: str) -> bool:
        words, decisive = _wording(sentence)
        holders = min((self._holders.get(word, []) for word in words), key=len)
        for kept, kept_decisive in holders:
            if decisive == kept_decisive and _LEAST_SHARE * len(kept) <= len(words) <= len(kept):
                twice = iter(kept + kept)
                if all(word in twice for word in words):
                    return True
        return False


def _wording(sentence: str) -> tuple[list[str], list[str]]:
    words = [stem(word) for word in find_words(sentence) if word not in _FILLERS]
    decisive = _DECISIVE.findall(sentence.lower()) + _LETTER_A.findall(sentence.strip())
    return words or [sentence], sorted(decisive)
