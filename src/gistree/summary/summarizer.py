"""The summarising pipeline: split, score, choose."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from gistree.document import Document
from gistree.errors import InputError, UsageError
from gistree.summary.baselines import BASELINES
from gistree.summary.budget import Budget
from gistree.summary.options import METHODS, UNITS
from gistree.summary.result import Excerpt, Summary
from gistree.summary.selection import Choice, fill, join, rank_sentences, without_repeats
from gistree.summary.source import Passage, Source

Texts = str | Document | Sequence[str | Document]


class Summarizer:
    def __init__(
        self,
        model: str | Path = "summarizer",
        method: str = "hscm",
        threads: int | None = None,
        language: str | None = None,
        parser: str | Path = "fast",
    ) -> None:
        if method not in METHODS:
            raise UsageError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
        self._score = BASELINES.get(method, BASELINES["bm25"])
        self._source = lru_cache(8)(Source)

    def summarize(self, text: Texts, question: str | None = None, *, unit: str = "sentence", **limits: Any) -> Summary:
        budget = Budget(**limits)
        many = not isinstance(text, str | Document)
        documents = [Document(x) if isinstance(x, str) else x for x in (text if many else [text])]
        source = self._source(tuple(map(Passage.of, documents)))
        fields = {} if many else dict(documents[0].fields)
        question = (question or fields.get("question") or "").strip()
        summary = Summary("", (), question or None, source.texts, None, None if many else documents[0].id, fields)
        if not source.sentences:
            return summary
        scores = self._score(source, question, 0)
        ranked = rank_sentences(source, scores)
        ceiling = budget.ceiling(source.texts)
        if ceiling is None:
            choices = without_repeats(source, ranked, scores.count if budget.sentences is None else budget.sentences)
        else:
            choices = fill(source, ranked, ceiling, budget.measure)
        spans = []
        for choice in sorted(choices, key=lambda c: c.number):
            s = source.sentences[choice.number]
            name = documents[s.passage].id
            spans.append(Excerpt(s.start, s.end, choice.score, s.text, s.passage, (s.passage if name is None else name) if many else None))
        return replace(summary, text=join(source, choices), spans=tuple(spans))


def summarize(text: Texts, question: str | None = None, *, method: str = "hscm", **options: Any) -> Summary:
    return Summarizer(method=method).summarize(text, question, **options)
