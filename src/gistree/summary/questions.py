"""The parts of a question that asks for several things."""

import re

from gistree.summary.guards import any_of
from gistree.text.language import Language

_MOST_PARTS = 3
_QUESTION_WORD = any_of("who whom whose what which when where why how")
_AUXILIARY = any_of("is are was were do does did can could will should")
_JOINT = re.compile(
    rf"""(?:(?<=\S\?)\s+ | (?<=？)) (?:(?:and|also),?\ )? (?=\w)
      | (?:,?\ and|;)\ (?={_QUESTION_WORD})
      | (?:,\ and|;)\ (?={_AUXILIARY})""",
    re.I | re.VERBOSE,
)


def question_parts(question: str, language: Language) -> list[str]:
    """None, unless two or more have terms of their own. Only in English are parts joined by a word."""
    parts = [part for part in _JOINT.split(question) if language.terms(part)]
    return [part.rstrip("?？ ") + "?" for part in parts[:_MOST_PARTS]] if len(parts) > 1 else []
