"""Score sentences with a trained HSCM model."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from gistree.errors import ModelError
from gistree.runtime.graph import Array, Graph
from gistree.runtime.model_folder import ModelFolder
from gistree.runtime.threads import map_parts
from gistree.summary.questions import question_parts
from gistree.summary.scores import Scores
from gistree.summary.settings import SummarizerSettings, sigmoid
from gistree.summary.shortlist import shortlist
from gistree.summary.source import Source
from gistree.summary.terms import Floats, Related, scaled
from gistree.summary.windows import Query, QuestionWindow, make_windows, to_arrays

KIND = "summarizer"
RELATED = "related.json"
_OVERLAP_DISCOUNT = 0.3
_SENTENCES_COMPARED = 3
_WHOLE_WEIGHT = 0.5
_PASSAGES_READ_AGAIN, _WORDS_READ_AGAIN = 3, 400


class Reading(NamedTuple):
    """The log odds of keeping each sentence, and of an answer in each passage: `-inf` if it was not read."""

    sentences: Floats
    passages: Floats
    focus: dict[int, tuple[Array, Floats]]

    def joined(self, later: Reading, sentences: Floats) -> Reading:
        """Whether there is an answer at all is for the first reading to say, as a later one presumes it."""
        passages = np.maximum(self.passages, later.passages.clip(max=self.passages.max()))
        return Reading(sentences, passages, self.focus | later.focus)


@dataclass(frozen=True)
class SummarizerModel:
    """The encoder and the head, as ONNX graphs or, in training, as torch modules."""

    encoder: Graph
    head: Graph
    tokenizer: Tokenizer
    related: Related
    settings: SummarizerSettings
    languages: tuple[str, ...] = ("en",)
    threads: int = 1

    @classmethod
    def load(cls, folder: ModelFolder) -> SummarizerModel:
        try:
            settings = SummarizerSettings(**folder.settings)
        except TypeError as error:
            raise ModelError(
                f"the model '{folder.name}' is damaged: its settings are invalid ({error})"
            ) from error
        graphs = folder.graph("encoder", keep_memory=True), folder.graph("head")
        return cls(*graphs, folder.tokenizer(), json.loads(folder.read(RELATED)), settings, folder.languages)

    def __call__(self, source: Source, question: str, wanted: int) -> Scores:
        query = Query(question, source.index.match(question, self.related))
        candidates = shortlist(source, query.matches, wanted)
        reading = self.read(source, candidates, query)
        if question and self.settings.second_reading and len(source.passages) > 1:
            reading = self._read_again(source, question, reading)
        if self.settings.calibration:
            for part in question_parts(question, source.language):
                reading = self._read_part(source, part, reading)
        candidates = np.flatnonzero(reading.sentences > -np.inf)
        values = discounted(source, candidates, sigmoid(reading.sentences[candidates]))
        values = with_whole_lists(source, candidates, values, question)
        count, floor = self.settings.count(values), self.settings.floor_share
        if not question:
            return Scores(candidates, values, count, reading.focus)
        relevance = self.settings.chances(reading.passages, int(source.words.sum()))
        return Scores(candidates, values, count, reading.focus, floor, relevance, self.settings.min_score)

    def read(self, source: Source, candidates: Array, query: Query) -> Reading:
        windows = make_windows(source, candidates, query, self.tokenizer, self.settings.window)
        reading = Reading(np.full(len(source.sentences), -np.inf), np.full(len(source.passages), -np.inf), {})
        for window, outputs in zip(windows, map_parts(self._run, windows, self.threads), strict=True):
            keep, taught, worth, *answer = outputs
            passage = source.sentences[window.slots[0].number].passage
            for logit in answer:  # A model of gistree 0.1 gives none.
                logit = logit + self.settings.teacher_weight * taught.max()
                reading.passages[passage] = max(reading.passages[passage], logit)
            for slot, odds in zip(window.slots, keep, strict=True):
                if odds >= reading.sentences[slot.number]:  # Of a very long sentence, the best piece counts.
                    logits = worth[slot.start : slot.start + len(slot.ids)]
                    reading.sentences[slot.number] = odds
                    reading.focus[slot.number] = slot.offsets, np.exp(logits - logits.max())
        return reading

    def _read_again(self, source: Source, question: str, first: Reading) -> Reading:
        """Read the likeliest other passages beside the best sentence, which may name what to look for."""
        best = int(first.sentences.argmax())
        query = with_found(source, question, best, self.related)
        owners = np.array([sentence.passage for sentence in source.sentences])
        linked = np.zeros(len(source.passages))
        np.maximum.at(linked, owners, scaled(query.matches.alone) + scaled(query.matches.labelled))
        promise = linked + sigmoid(first.passages / 2) * 2
        promise[owners[best]] = -1
        chosen = np.argsort(-promise, kind="stable")[: min(_PASSAGES_READ_AGAIN, len(promise) - 1)]
        numbers = np.flatnonzero(np.isin(owners, chosen) & source.context.quotable)
        if not len(numbers):
            return first
        second = self._read_best(source, numbers, query, first)
        sentences = np.where(second.sentences > -np.inf, second.sentences, first.sentences)
        return first.joined(second, sentences)

    def _read_part(self, source: Source, part: str, first: Reading) -> Reading:
        """If one part of a question has an answer, rank it with the best, which may be another part's.

        The whole question has its say, since a part alone may not name its subject.
        """
        query = Query(part, source.index.match(part, self.related))
        own = self._read_best(source, np.flatnonzero(first.sentences > -np.inf), query, first)
        chances = self.settings.chances(own.passages, int(source.words.sum()))
        if chances is None or chances.max() < self.settings.min_score:
            return first
        sentences = first.sentences.copy()
        sentences[(own.sentences + _WHOLE_WEIGHT * sentences).argmax()] = sentences.max()
        return first.joined(own, sentences)

    def _read_best(self, source: Source, numbers: Array, query: Query, first: Reading) -> Reading:
        """Read the few of these sentences that the first reading or the new query's terms favour."""
        numbers = numbers[np.argsort(-(query.matches.nearby + 100 * sigmoid(first.sentences))[numbers])]
        count = np.searchsorted(source.words[numbers].cumsum(), _WORDS_READ_AGAIN) + 1
        return self.read(source, np.sort(numbers[:count]), query)

    def _run(self, window: QuestionWindow) -> Sequence[Array]:
        """Int8 scales span a batch, so each window has its own call."""
        arrays = to_arrays([window])
        arrays["features"] = arrays["features"][:, :, : self.settings.features]
        (states,) = self.encoder(**arrays)
        return [output[0].astype(np.float64) for output in self.head(states=states, **arrays)]


def with_found(source: Source, question: str, number: int, related: Related) -> Query:
    """The query of a second reading. The sentence's own terms count in the first pass too."""
    found = f"{source.sections[number].rpartition('\n')[2]} {source.sentences[number].visible}".strip()
    return Query(question, source.index.match(f"{question} {found}", related), found)


def discounted(source: Source, candidates: Array, values: Floats) -> Floats:
    """Lower each value by the share of its terms that the best few sentences above it have.

    The network reads each window and passage alone, so it cannot know that another has said the same.
    """
    values = values.copy()
    seen: set[str] = set()
    for rank, place in enumerate(np.argsort(-values, kind="stable").tolist()):
        terms = set(source.index.terms[candidates[place]])
        values[place] *= 1 - _OVERLAP_DISCOUNT * len(terms & seen) / max(len(terms), 1)
        if rank < _SENTENCES_COMPARED:
            seen |= terms
    return values


def with_whole_lists(source: Source, candidates: Array, values: Floats, question: str) -> Floats:
    """Rank a lead-in right after its best item, if only the lead-in has terms of the question.

    The question is then about the list, which one item does not answer.
    """
    values, asked = values.copy(), set(source.language.terms(question))
    places = {number: place for place, number in enumerate(candidates.tolist())}
    for lead_in, place in places.items():
        items = [number for number in source.context.led_by(lead_in) if number in places]
        if len(items) > 1 and not asked.isdisjoint(source.index.terms[lead_in]):
            best = max(items, key=lambda number: values[places[number]])
            if asked.isdisjoint(source.index.terms[best]):
                values[place] = max(values[place], np.nextafter(values[places[best]], 0))
    return values
