"""Words by which a sentence points to another. Those that are words, and not marks, are English."""

import re
from typing import Literal, NamedTuple

from gistree.summary.guards import DENIAL, any_of
from gistree.text.lines import SPEAKER

_OPENING = r"""\W*(?:\d+[.)]\W*)?(?:(?i:and|but|so|then|later|also|however|thus|yet|still),?\s+
    |(?:[\w'-]+\s+){0,4}[\w'-]+,\s+)?"""
_VERBS = """is was are were has have had can could will would may might must should does do did means makes
    includes allows applies gives causes leads requires helps happens works also only led made"""
_PRONOUN = re.compile(
    rf"""{_OPENING}(?i:
        (?P<person>he|she|his|her)\b
      | (?P<thing>it|its|they|their|these|those|such|this|that(?=\s+{any_of(_VERBS)}|'s))\b
    )""",
    re.VERBOSE,
)
_POINTS_NOWHERE = re.compile(
    rf"""{_OPENING}(?i:
        it(?:'s|\s+(?:\w+\s+)?(?:is|was|be|been|seems|appears|takes|turns\s+out))
            (?:\s+(?:not|also|very|\w+ly|often|a|an|good)){{0,2}}\s+(?:\w+\s+(?:that|whether|if)\b|that\b
            |(?:\w+[ai]ble|important|easy|hard|best|better|necessary|difficult|safe|common|idea|wise)\s+(?:to|for)\b)
      | it\s+(?:rain|snow|depend)(?:s|ed)\b
      | those\s+(?:who|that|with)\b | such\s+as\b
      | this\s+(?:year|month|week|morning|article|paper|study|page|guide|section|chapter|document|policy)\b
    )""",
    re.VERBOSE,
)
_NO_NAMES = "The A An In On At By For But And When After Before It This He She His Her I"
_NAME = re.compile(rf"\b(?!{any_of(_NO_NAMES)})[A-Z][a-z]")
_KNOWN_THING = re.compile(r"\W*(The [a-z]+)")
_CORRECTION = re.compile(
    r"\W*(?:ETA(?=:)|(?i:edit(?:ed)?|update|correction|erratum))"
    r"(?: [\w#]{1,10}){0,2}(?: ?\([^()]{1,40}\)| [\d/.-]{6,10})?\s*(?::|[–—-])(?:\s|$)"
)
_DEFAULT = re.compile(r"\W*(?:Default\b|Defaults to\b|The default is\b)")
_EXCEPTION = re.compile(
    r"\W*(?:However,|Except\b|Unless\b|But (?:only|not)\b|The (?:only )?exceptions?\b"
    r"|Th(?:is|at|ese)(?: \w+)? (?:do(?:es)?(?: not|n't) (?:apply|include|cover)|only appl|applies only))"
)
_BARE_REPLY = re.compile(r"\W*(?:\w+:\W*)?(?i:yes|no|nope|not \w+|never)\W*")
_REPLY = re.compile(r"\W*(?i:yes|no|nope|never)\s*[,.!:;–—-]")
_REVERSES = re.compile(rf"{DENIAL}|{any_of('exclu[ds]* except* deprecat* unsupported obsolete avoid')}", re.I)
_LONGEST_WARNING = 10  # In words.
_POINTS_UP = re.compile(r"\W*This (?:function|method|property|option|event|class|module|command|endpoint)\b")
_POINTS_AHEAD = re.compile(any_of("following follows below"), re.I)
_LIST_CUE = re.compile(
    any_of("follow* below these here includ* steps") + r"|\bthis(?: \w+)?\.\s*$|[^.!。！\s]\s*$", re.I
)
_NAMED = r"[^\W\d_a-z][\w.'’-]{0,24}+(?:\ (?:[^\W_a-z][\w.'’-]{0,24}+|de[nr]?|la|van|von)){0,4}"
_CLOCK = r"[\[(]?\d\d?(?::\d\d){1,2}(?:\ ?[APap][Mm])?[\])]?"
_AUTHOR = re.compile(
    r"[>\s*]*(?:(?:From|Author|Posted by):[^\n]{1,120}"
    r"|(?:On [^>]{5,120}>?|\S{1,40}(?: \S{1,40}){0,2})\swrote:"
    r"|\S{1,40} (?:commented|replied|answered|posted) [^\n.!?]{0,30}\d[^\n.!?]{0,20}(?=\n|$))"
)
_OTHER_TURN = re.compile(
    rf"""(?:{_CLOCK}(?:\S*\ -->\ \S+)?\s+)?(?:
        <([^\s<>/]{{1,30}})>(?=\ ) | \[({_NAMED})\](?=\s) | ((?:Mr?s|Mr|Dr)\.\ [A-Z][A-Z'-]+\.)
      | ({_NAMED})(?:\ [-–—](?=\ ) | ,?\s+{_CLOCK}(?=[\ \r]*(?:\n|$)))
      | (@?\w[\w.'’-]{{0,24}}+(?:,?\ \(?[^\W\d][\w.'’-]{{0,24}}+\)?){{0,3}})(?:\ {_CLOCK})?:(?=\ +\S)
    )""",
    re.VERBOSE,
)
_REMARKS = """notes? nb ps warning caution important tip hint examples? e\\.g\\. usage syntax default returns?
    type see sources? edit update title subject date sent to b?cc"""
_REMARK = re.compile(any_of(_REMARKS), re.I)
_CAPTION = re.compile(
    r"""(?P<bold>\*\*|__)[^\n*_]{1,60}(?:[.:](?P=bold)|(?P=bold)[.:])
      | (?:[A-Z][A-Z\ '’&-]{5,60}:? | (?!For\ )[A-Z][\w'’-]+(?:\ [\w'’-]+){0,3}:)(?=[\ \r]*(?:\n|$))
      | ={2,6}[^\n=]{1,80}={2,6} | <h[1-6]>[^\n<]{1,80}</h[1-6]>
      | [^\n]{1,200}[?？]$""",
    re.VERBOSE,
)
_TERM = re.compile(r"(?:\S+ +){0,5}\S*[^\s.,:;!…。！\"”']\s*")
_TITLE = re.compile(r"[A-Z][a-z]+(?: [A-Za-z'’-]+){1,5}")
_CELL_BREAKS = tuple(
    map(re.compile, (r"\t", r"\|", r"</t[dh]>", r"(?<=\S)  +(?=\S)", r"[,;](?! |\d{3}\b|$)"))
)
_INLINE_LEAD_IN = re.compile(r"[^:\n]{8,200}:(?= \W{0,2}[A-Z\d])")
_STATES = re.compile(r": |(?<!that)(?<!which)(?<!who) (?:is|are|was|were|ha[sd]|will|must|can)\b")
_ITEM_MARK = re.compile(r"\(?(\d{1,3}|[a-zA-Z])[.)]")


class Turn(NamedTuple):
    """The label that opens a block, of `end` characters.

    An `author` holds until the next one, a `remark` such as `Note:` only for its block. A `speaker` does
    either, as the text is a transcript or not, and a `guess` such as `Ann -` is a label only in a transcript.
    """

    kind: Literal["author", "speaker", "guess", "remark"]
    name: str
    end: int


def opening_turn(sentence: str) -> Turn | None:
    if found := _AUTHOR.match(sentence):
        return Turn("author", found[0], len(found[0].rstrip()))
    if ":" in sentence and (found := SPEAKER.match(sentence)):
        return Turn("remark" if _REMARK.fullmatch(found["name"]) else "speaker", found["name"], found.end())
    if found := _OTHER_TURN.match(sentence):
        return Turn("guess", found[found.lastindex or 0], found.end())
    return None


def caption_end(sentence: str) -> int:
    """The length of an opening that does a heading's job: `NOT COVERED`, `**Interns.**`, a question. Or 0."""
    found = _CAPTION.match(sentence)
    return len(found[0].rstrip()) if found and not _REMARK.fullmatch(found[0].strip("*_:. ")) else 0


def quote_marks(sentence: str) -> str:
    """The `>` marks that open it."""
    return sentence[: len(sentence) - len(sentence.lstrip("> "))].rstrip()


def cell_breaks(line: str) -> set[tuple[int, int]]:
    """Each kind of mark that may part the cells of a table in plain text, with its count."""
    if "\n" in line or line.endswith((".", "!", "?", ":")):
        return set()
    return {(kind, count) for kind, mark in enumerate(_CELL_BREAKS) if (count := len(mark.findall(line)))}


def is_next_item(item: str, other: str) -> bool:
    """Whether the other's number or letter comes right after the item's."""
    first, second = _ITEM_MARK.match(item), _ITEM_MARK.match(other)
    if not (first and second):
        return False
    return second[1] == (str(int(first[1]) + 1) if first[1].isdigit() else chr(ord(first[1]) + 1))


def opening_pronoun(sentence: str) -> str | None:
    """`person` or `thing`, if the sentence opens with a word that stands for an earlier one."""
    found = _PRONOUN.match(sentence)
    return found.lastgroup if found and not _POINTS_NOWHERE.match(sentence) else None


def may_be_antecedent(sentence: str, pronoun: str) -> bool:
    """It does not itself lean on the same kind of pronoun, and for a person it has a name."""
    own = _PRONOUN.match(sentence)
    if own and own.lastgroup == pronoun and own[pronoun].lower() in ("he", "she", "it", "its", "they"):
        return False
    return pronoun == "thing" or bool(_NAME.search(sentence))


def opening_thing(sentence: str) -> str | None:
    """Such as `the army`, if the sentence opens with a thing that it takes to be known."""
    found = _KNOWN_THING.match(sentence)
    return found[1].lower() if found else None


def is_correction(sentence: str) -> bool:
    return bool(_CORRECTION.match(sentence))


def is_exception(sentence: str) -> bool:
    return bool(_EXCEPTION.match(sentence))


def is_default(sentence: str) -> bool:
    return bool(_DEFAULT.match(sentence))


def is_reply(sentence: str) -> bool:
    return bool(_REPLY.match(sentence))


def is_bare_reply(sentence: str) -> bool:
    return len(sentence) < 40 and bool(_BARE_REPLY.fullmatch(sentence))


def is_question(sentence: str) -> bool:
    return sentence.rstrip().endswith(("?", "？"))


def ends_in_colon(sentence: str) -> bool:
    return sentence.rstrip().endswith((":", "："))


def is_term(line: str) -> bool:
    """A few words with no stop, such as a definition stands under."""
    return len(line) < 60 and bool(_TERM.fullmatch(line.strip()))


def is_title(line: str) -> bool:
    return bool(_TITLE.fullmatch(line))


def ends_in_lead_in(sentence: str) -> bool:
    """A colon, or a last line such as `Not insured` that no blank line parts from the list above."""
    _, line_end, line = sentence.rpartition("\n")
    return ends_in_colon(sentence) or bool(line_end and is_title(line.strip()) and reverses(line))


def reverses(sentence: str) -> bool:
    """What stands under it may mean the opposite without it."""
    return bool(_REVERSES.search(sentence))


def promises_list(lead_in: str) -> bool:
    return points_ahead(lead_in) or reverses(lead_in)


def inline_lead_in_end(sentence: str) -> int:
    """The length of a lead-in whose first item is in the same sentence, as in `Not insured: Wear.` Or 0."""
    found = _INLINE_LEAD_IN.match(sentence)
    return found.end() if found and promises_list(found[0]) else 0


def ends_inline_list(sentence: str) -> bool:
    """It states something, which an item does not."""
    return bool(_STATES.search(sentence))


def is_clear_lead_in(sentence: str) -> bool:
    return ends_in_colon(sentence) or promises_list(sentence)


def points_up(sentence: str) -> bool:
    """It opens as a manual does to mean what its heading names."""
    return bool(_POINTS_UP.match(sentence))


def points_ahead(sentence: str) -> bool:
    return bool(_POINTS_AHEAD.search(sentence))


def introduces(sentence: str, code: bool) -> bool:
    """A list, a table or code. A long sentence that denies something is seldom about the code below it."""
    may_warn = not code or len(sentence.split()) <= _LONGEST_WARNING
    return bool(_LIST_CUE.search(sentence)) or (may_warn and reverses(sentence))
