"""Each option of parsers and summarisers, declared once for Python, the command line, server and adapters."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypedDict, cast, get_args, get_origin, get_type_hints

from gistree.errors import UsageError

type Scope = Literal["document", "sentence"]
type MethodName = Literal["hscm", "lead", "bm25", "lexrank", "mmr", "reranker"]


class About(NamedTuple):
    """What an option means. One that has a `metavar`, if only an empty one, is on the command line."""

    help: str
    default: Any = None
    metavar: str | None = None


class ModelOptions(TypedDict, total=False):
    threads: Annotated[int | None, About("cores to use; by default, all that are usable", metavar="N")]
    language: Annotated[
        str | None, About("take every text to be in this language, such as en", metavar="CODE")
    ]
    check_language: Annotated[bool, About("refuse a text in a language that the model lacks", True, "")]


class TreeOptions(TypedDict, total=False):
    scope: Annotated[Scope, About("one tree for the document, or one for each sentence", "document", "")]


class ParserOptions(ModelOptions, TreeOptions, total=False):
    """For a `Parser`."""


class SummarizerOptions(ModelOptions, total=False):
    """For a `Summarizer`. In Python, `method` may also be a function that scores sentences."""

    method: Annotated[MethodName | Callable[..., Any], About("the model, hscm, or a baseline", "hscm", "")]
    parser: Annotated[str | Path, About("the model that finds clauses", "fast", "MODEL")]


class SummaryOptions(TypedDict, total=False):
    """For one summary. It takes at most one budget: `words`, `sentences`, `ratio` or `max_length`."""

    words: Annotated[int | None, About("keep at most this many words", metavar="N")]
    sentences: Annotated[int | None, About("keep at most this many sentences", metavar="N")]
    ratio: Annotated[float | None, About("keep at most this share of the words, from 0 to 1", metavar="R")]
    max_length: Annotated[int | None, About("keep at most this much, as `length` measures it")]
    length: Annotated[Callable[[str], int] | None, About("measures a string, for `max_length` or `ratio`")]
    min_score: Annotated[
        float | None,
        About(
            "the least chance of an answer, from 0 to 1; 0 always answers, and fills the budget", metavar="P"
        ),
    ]
    unit: Annotated[Literal["sentence", "clause"], About("clause also cuts inside sentences", "sentence", "")]


class AllSummaryOptions(SummarizerOptions, SummaryOptions, total=False):
    """For a function that makes its own `Summarizer`."""


class Option(NamedTuple):
    type: Any
    about: About
    choices: tuple[str, ...]


@cache
def declared(group: type) -> dict[str, Option]:
    """The options of one of the classes above, by name."""
    hints = {name: get_args(hint) for name, hint in get_type_hints(group, include_extras=True).items()}
    return {name: Option(kind, about, _choices(kind)) for name, (kind, about) in hints.items()}


def _choices(kind: Any) -> tuple[str, ...]:
    kinds = [getattr(each, "__value__", each) for each in (kind, *get_args(kind))]
    return next((get_args(each) for each in kinds if get_origin(each) is Literal), ())


def picked[Group](group: type[Group], values: Mapping[str, Any]) -> Group:
    """Those of the values that are options of the group."""
    return cast(Group, {name: values[name] for name in declared(cast(type, group)) if name in values})


def check_names(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise TypeError(f"there is no option {name!r}: choose from {', '.join(known)}")


def completed[Group](group: type[Group], given: Mapping[str, Any]) -> Group:
    """The given options, checked, and the defaults of the others."""
    options = declared(cast(type, group))
    check_names(given, options)
    for name, value in given.items():
        if (choices := options[name].choices) and value not in choices and not callable(value):
            raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return cast(Group, {name: given.get(name, option.about.default) for name, option in options.items()})
