"""What each sentence needs beside it, to mean what it meant in its place."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, starmap

import numpy as np

from gistree.summary import cues
from gistree.summary.passages import Passage, Piece, Sentence
from gistree.summary.places import Place, PlaceFinder
from gistree.summary.speakers import find_speakers

_CONTENTS_ENTRY = re.compile(r"[\W\d]*\[[^\n]{1,300}\]\(#[^\s)]*\)\W*|.{1,200}?(?:\. ?){5}\s*\d+", re.S)
_REACH = 6  # In sentences, of a pronoun backwards and of a correction forwards.
_LONG_REACH = 30  # The same within a paragraph, and within one post of several.
_LONGEST_HEADING = 3  # In sentences. The rest is a body that has lost its line break.


class Context:
    """For each sentence: the `headings` above it, and its other `labels`.

    Those are its speaker or caption, its list's lead-in, its table's header, the opening of its list item,
    and the question that it replies to. Headings, headers and contents entries are not `quotable` alone.
    """

    def __init__(self, sentences: Sequence[Sentence], passages: Sequence[Passage]) -> None:
        self._sentences, self._passages = sentences, passages
        self.headings: list[tuple[Piece, ...]] = [()] * len(sentences)
        self.labels: list[tuple[Piece, ...]] = [()] * len(sentences)
        self.quotable = np.ones(len(sentences), dtype=np.bool_)
        self._openings: list[int] = []  # For each sentence, the first of its block.
        self._speakers: dict[int, Piece] = {}
        self._captions: dict[int, Piece] = {}
        self._led: defaultdict[int, list[int]] = defaultdict(list)
        self._document_title: set[Piece] = set()
        for _, numbers in groupby(range(len(sentences)), key=lambda number: sentences[number].passage):
            blocks = [list(run) for _, run in groupby(numbers, key=lambda number: sentences[number].block)]
            self._openings += [block[0] for block in blocks for _ in block]
            self._find_headings(blocks)
            self._find_contents(blocks)
            speakers, asides = find_speakers(sentences, blocks)
            self._speakers |= speakers
            self._captions |= asides
            self._find_captions(blocks)
            self._find_labels(PlaceFinder(sentences, passages).places(blocks))
        if not self.quotable.any():
            self.quotable[:] = True

    def above(self, number: int) -> list[Piece]:
        """What a sentence is never quoted without."""
        headings = self.headings[number]
        if headings and headings[-1] not in self._document_title:
            headings = tuple(piece for piece in headings if piece not in self._document_title)
        return [*headings, *self.labels[number], *self._quote_marks(number)]

    def antecedent(self, number: int) -> int | None:
        """The sentence that tells who or what this one's opening words point to."""
        sentence = self._sentences[number]
        if not (sentence.position and sentence.block.is_prose):
            return None
        speaker = self.speaker(number)
        words = sentence.visible[speaker.end if speaker and speaker.number == number else 0 :]
        if thing := cues.opening_thing(words):  # Among passages with no title, the opening may name it.
            untitled = len(self._passages) > 1 and not (
                self._passages[sentence.passage].title or self.headings[number]
            )
            opening = number - sentence.position
            return opening if untitled and thing not in self._sentences[opening].visible.lower() else None
        if not (pronoun := cues.opening_pronoun(words)) or (self.headings[number] and cues.points_up(words)):
            return None
        earlier = [
            other
            for other in self._near(number, -1, _LONG_REACH)
            if (block := self._sentences[other].block) is sentence.block
            or (number - other <= _REACH and block.kind != "code")
        ]
        fitting = (n for n in earlier if cues.may_be_antecedent(self._sentences[n].visible, pronoun))
        return next(fitting, earlier[0] if earlier else None)

    def corrections(self, number: int) -> list[int]:
        """Later sentences that take this one back, as after `Edit:`. A short one runs on into the next."""
        later = self._near(number, 1, _LONG_REACH if len(self._passages) > 1 else _REACH)
        found = []
        for place, other in enumerate(later):
            if cues.is_correction(words := self._sentences[other].visible):
                found += later[place : place + 1 + (len(words.split()) < 4)]
        return found

    def exceptions(self, number: int) -> list[int]:
        """The next sentence if it limits this one, and the default of the option that this one describes."""
        later = self._near(number, 1, _REACH)
        found = [n for n in later[:1] if cues.is_exception(self._sentences[n].visible)]
        depth = self._sentences[number].block.level
        for other in later if depth else ():
            block = self._sentences[other].block
            if block.level != depth or (block.kind == "item" and self._openings[other] == other):
                break
            found += [other] * cues.is_default(self._sentences[other].visible)
        return found

    def led_by(self, number: int) -> list[int]:
        """What a lead-in or a question leads to: items, code, rows or a reply."""
        return self._led.get(number, [])

    def speaker(self, number: int) -> Piece | None:
        return self._speakers.get(number)

    def holders(self, number: int) -> set[Piece]:
        """The labels that a reader takes to hold until the next of their kind: a speaker and a caption."""
        return {found[number] for found in (self._speakers, self._captions) if number in found}

    def whole(self, number: int) -> Piece:
        return Piece(number, len(self._sentences[number].text))

    def _near(self, number: int, step: int, reach: int) -> list[int]:
        """The nearest sentences of the section, in one direction. A bold `Edit:` opens no new section."""
        passage, found = self._sentences[number].passage, []
        for other in range(number + step, min(max(number + step * (reach + 1), -1), len(self.labels)), step):
            sentence = self._sentences[other]
            is_heading = sentence.block.kind == "heading" and not cues.is_correction(sentence.visible)
            if sentence.passage != passage or is_heading:
                break
            found.append(other)
        return found

    def _quote_marks(self, number: int) -> list[Piece]:
        """The `>` that shows a sentence to be another's words, if only its block's opening has it."""
        sentence = self._sentences[number]
        opening = self._openings[number]
        marks = cues.quote_marks(self._sentences[opening].text)
        return [Piece(opening, len(marks))] if marks and not sentence.text.startswith(">") else []

    def _find_headings(self, blocks: list[list[int]]) -> None:
        levels: list[int] = []
        above: list[tuple[Piece, ...]] = [()]
        outermost = []
        for numbers in blocks:
            first = self._sentences[numbers[0]]
            is_heading = first.block.kind == "heading"
            while is_heading and levels and levels[-1] >= first.block.level:
                del levels[-1], above[-1]
            self.headings[numbers[0] : numbers[-1] + 1] = [above[-1]] * len(numbers)
            for piece in above[-1][-1:]:
                self.quotable[piece.number - len(above[-1]) + len(above[-2]) + 1 : piece.number + 1] = False
            if is_heading:
                above.append((*above[-1], *map(self.whole, numbers[:_LONGEST_HEADING])))
                levels.append(first.block.level)
                outermost += [above[-1]] if len(levels) == 1 else []
        if len(outermost) == len(self._passages) == 1 and outermost[0][0].number == 0:
            title = outermost[0]
            self._document_title = {
                piece for piece in title if not cues.reverses(self._sentences[piece.number].visible)
            }

    def _find_contents(self, blocks: list[list[int]]) -> None:
        """An entry links into the page, has a page number, or is an item that a later heading repeats."""
        headings: set[str] = set()
        for numbers in reversed(blocks):
            first = self._sentences[numbers[0]]
            words = first.visible.strip().lower()
            if first.block.kind == "heading":
                headings.add(words.lstrip("0123456789. "))
            elif len(numbers) == 1 and not first.block.whole:
                is_repeated = first.block.kind == "item" and words in headings
                self.quotable[numbers[0]] &= not (is_repeated or _CONTENTS_ENTRY.fullmatch(first.text))

    def _find_captions(self, blocks: list[list[int]]) -> None:
        """One caption holds for its block. Of several in a section or a turn, each holds until the next."""

        def scope(numbers: list[int]) -> object:
            speaker = self.speaker(numbers[0])
            is_own = speaker and speaker.number == numbers[0]
            return self.headings[numbers[0]][-1:], None if is_own else speaker

        for _, run in groupby(blocks, key=scope):
            section = [part for numbers in run for part in self._cut_at_captions(numbers)]
            captions = list(map(self._caption, section))
            carries, caption = len(captions) - captions.count(None) > 1, None
            for numbers, own in zip(section, captions, strict=True):
                caption = own or (caption if carries else None)
                self._captions |= dict.fromkeys(numbers, caption) if caption else {}

    def _cut_at_captions(self, numbers: list[int]) -> list[list[int]]:
        """With no blank line above it, a caption's line may lie inside a block."""
        parts: list[list[int]] = []
        for number in numbers:
            sentence = self._sentences[number]
            line, line_end, _ = sentence.text.partition("\n")
            opens_line = self._passages[sentence.passage].text.endswith("\n", 0, sentence.start)
            if not parts or (opens_line and line_end and cues.caption_end(line.rstrip())):
                parts.append([])
            parts[-1].append(number)
        return parts

    def _caption(self, numbers: list[int]) -> Piece | None:
        """One that leads to a list, a table or code is only their lead-in, unless it is a question."""
        first, after = self._sentences[numbers[0]], self._near(numbers[0], 1, 1)
        if first.block.kind != "paragraph" or first.block.level:
            return None
        if not (end := cues.caption_end(first.text)):
            has_body = after and self._sentences[after[0]].text.endswith(".")
            return self.whole(numbers[0]) if has_body and cues.is_title(first.text) else None
        if cues.is_question(first.text[:end]):
            return Piece(numbers[0], end) if len(numbers) == 1 and not self.speaker(numbers[0]) else None
        heads_prose = end < len(first.text) or (after and self._sentences[after[0]].block.kind == "paragraph")
        return Piece(numbers[0], end) if heads_prose else None

    def _find_labels(self, places: list[Place]) -> None:
        lists: dict[int, tuple[Piece, ...]] = {}  # By depth: the lead-in of each open list.
        items: dict[int, tuple[Piece, ...]] = {}  # And the opening of each open item.
        run: tuple[Piece, ...] = ()  # What stands above a table's rows, or a run of code blocks.
        latest: dict[int, tuple[int, tuple[Piece, ...]]] = {}  # By depth: the last item, and its lead-in.
        for previous, place in zip([None, *places], places, strict=False):
            numbers, kind, depth, opens_table = place
            first = numbers[0]
            lists = {level: pieces for level, pieces in lists.items() if level <= depth}
            items = {level: items[level] for level in items if level + (kind == "item") <= depth}
            lead = self._lead_in(previous, place) if previous else ()
            if kind == "item":
                if depth not in lists and depth in latest and self._resumes(first, latest[depth][0], lead):
                    lead = latest[depth][1] + lead
                lead = lists.setdefault(depth, lead)
                latest[depth] = first, lead[:1]
            elif previous and kind == previous.kind and kind in ("row", "code") and not opens_table:
                lead = run
            else:
                run = (*lead, self.whole(first)) if opens_table else lead
            if kind == "row" and not opens_table:
                self.quotable[run[-1].number] = False
            if lead and not (kind == "row" and len(run) == 1):
                self._led[lead[0].number].append(first)
            around = [*(piece for held in (*lists.values(), *items.values()) for piece in held), *lead]
            if kind == "item":
                items[depth] = (self.whole(first),)
            self._label_block(numbers, around, opens=kind == "item")

    def _resumes(self, item: int, earlier: int, lead: tuple[Piece, ...]) -> bool:
        """Whether a list counts on from an earlier one of its section, with no clear lead-in of its own."""
        return (
            self.headings[item] == self.headings[earlier]
            and cues.is_next_item(self._sentences[earlier].text, self._sentences[item].text)
            and not any(cues.is_clear_lead_in(self._sentences[piece.number].visible) for piece in lead)
        )

    def _label_block(self, numbers: list[int], around: list[Piece], opens: bool) -> None:
        """With `opens`, the first sentence holds for the rest. A bare reply does, until the next question.

        A lead-in within a sentence holds for the items that follow it.
        """
        reply: list[Piece] = []
        inline: list[Piece] = []
        for number in numbers:
            if (before := number - 1) >= numbers[0]:
                said, own = self._sentences[before].visible, self._sentences[number].visible
                if cues.is_question(said):
                    self._led[before].append(number)
                    reply = [self.whole(before)] if cues.is_reply(own) else []
                elif (reply or before == numbers[0]) and cues.is_bare_reply(said):
                    self._led[before].append(number)
                    reply = [*reply[:1], self.whole(before)]
                if end := cues.inline_lead_in_end(said):
                    inline = [Piece(before, end)]
                if inline and cues.ends_inline_list(own):
                    inline = []
            pieces = [*around, *reply, *inline, *([self.whole(numbers[0])] if opens else ())]
            if self._speakers or self._captions:
                pieces += [
                    held for piece in (self.whole(number), *pieces) for held in self.holders(piece.number)
                ]
            if (speaker := self.speaker(number)) and speaker.number < numbers[0]:
                pieces += self.labels[speaker.number]  # The question that the turn replies to.
                if cues.is_bare_reply(self._sentences[speaker.number].visible):
                    pieces.append(self.whole(speaker.number))
            longest = dict(sorted(piece for piece in pieces if piece.number != number))
            self.labels[number] = tuple(starmap(Piece, longest.items()))

    def _lead_in(self, previous: Place, place: Place) -> tuple[Piece, ...]:
        """The sentence of the block before that introduces this one. A bare reply brings its question."""
        if previous.kind not in ("paragraph", "item") or place.kind == "heading":
            return ()
        if place.depth - (place.kind == "item") < previous.depth:  # Its list item has ended.
            return ()
        last = previous.numbers[-1]
        words = self._sentences[last].visible
        if place.kind != "paragraph":
            ahead = (
                n
                for n in previous.numbers[: -_REACH - 1 : -1]
                if cues.points_ahead(self._sentences[n].visible)
            )
            is_step = (previous.kind, place.kind) == ("item", "code")
            found = last if is_step or cues.introduces(words, place.kind == "code") else next(ahead, None)
            return () if found is None else (self.whole(found),)
        if cues.is_question(words) or cues.ends_in_colon(words):
            return (self.whole(last),)
        if len(previous.numbers) > 1 or self.speaker(last):
            return ()
        if cues.is_bare_reply(words):
            return (self.whole(last),)
        is_defined = cues.is_term(words) and self._sentences[place.numbers[0]].text.endswith(".")
        return (self.whole(last),) if is_defined else ()
