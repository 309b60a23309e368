"""Refuse a text that is plainly not in a model's language, judging by its script and function words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import cache

from gistree.errors import InputError

MIN_WORDS = 30  # Anything shorter passes.

_SAMPLE_PIECES, _PIECE_LENGTH = 8, 300
_PUNCTUATION = "\"'“”‘’„«»()[]*_.,;:!?¿¡…،؛؟।"
# Common in English and in no other language, unlike "in", "is", "was", "a", "to" and "will".
_ONLY_ENGLISH = frozenset(
    re.findall(
        r"\S+",
        """the and that it with this you not but have has are were been they their them she his from which
        would could should there what when who how if at by or my your our its about into than then because
        can does did just very these those some after only other it's don't i'm for of be as on""",
    )
)
_ENGLISH = _ONLY_ENGLISH | {
    "a",
    "an",
    "in",
    "is",
    "was",
    "to",
    "i",
    "we",
    "he",
    "had",
    "will",
    "so",
    "no",
    "do",
}
# Scripts that leave no spaces between words, or join particles to them, each with its main language.
_LANGUAGE_OF_SCRIPT = {"HIRAGANA": "ja", "KATAKANA": "ja", "CJK": "zh", "HANGUL": "ko", "THAI": "th"}
_NAMES = dict(
    pair.split(":")
    for pair in re.findall(
        r"\S+",
        """ar:Arabic bg:Bulgarian bn:Bengali ca:Catalan cs:Czech da:Danish de:German el:Greek en:English
        es:Spanish fa:Persian fi:Finnish fr:French he:Hebrew hi:Hindi hr:Croatian hu:Hungarian id:Indonesian
        it:Italian ja:Japanese ko:Korean la:Latin nl:Dutch no:Norwegian pl:Polish pt:Portuguese ro:Romanian
        ru:Russian sv:Swedish th:Thai tr:Turkish uk:Ukrainian ur:Urdu vi:Vietnamese zh:Chinese""",
    )
)


def check_language(text: str, languages: Collection[str]) -> None:
    """Raise InputError if `text` is plainly in none of `languages`, which are ISO 639-1 codes."""
    codes = [re.split("[-_]", code.lower())[0] for code in languages]
    if codes and (other := _other_language(_sample(text), codes)):
        known = " or ".join(_NAMES.get(code) or code for code in codes)
        raise InputError(
            f"the text seems to be in {_NAMES.get(other, 'another language')}, and the model reads {known}: "
            f"to go ahead anyway, pass --language {codes[0]} (in Python or a request, language='{codes[0]}')"
        )


def _sample(text: str) -> str:
    """Pieces from all through a long text, so that a foreign preface does not decide."""
    step = len(text) // _SAMPLE_PIECES
    if step <= _PIECE_LENGTH:
        return text
    return " ".join(text[index * step : index * step + _PIECE_LENGTH] for index in range(_SAMPLE_PIECES))


def _other_language(sample: str, codes: list[str]) -> str | None:
    """The sample's language, if it is plainly none of `codes`."""
    tokens = sample.lower().split()
    if len(tokens) < MIN_WORDS and sample.isascii():
        return None
    if "en" in codes and sum(token in _ONLY_ENGLISH for token in tokens) > 0.12 * len(tokens):
        return None  # Nearly every English text ends here, before any word list is loaded.
    if not all(map(_function_words, codes)):
        return None
    written = [token.strip(_PUNCTUATION) for token in unicodedata.normalize("NFC", sample).split()]
    written = [word for word in written if word[:1].isalpha()]
    words = Counter(word.lower() for word in written)
    if not sample.isascii() or not any("LATIN" in _scripts_of(code) for code in codes):
        scripts = _words_by_script(words)
        native = {script for code in codes for script in _scripts_of(code)}
        foreign = sum(count for script, count in scripts.items() if script not in native)
        if foreign >= MIN_WORDS and foreign > 0.75 * scripts.total():
            main = "HIRAGANA" if scripts["HIRAGANA"] > 0.1 * foreign else scripts.most_common(1)[0][0]
            return _LANGUAGE_OF_SCRIPT.get(main) or _best_match(words)[0]
    if len(written) < MIN_WORDS or sum(map(str.istitle, written)) > 0.55 * len(written):
        return None  # A list of names has its "de", "van" and "von" in any language.
    other, hits = _best_match(words)
    own = {word for word in words if any(word in _function_words(code) for code in codes)}
    for_other = sum(words[word] for word in hits - own)
    for_own = sum(words[word] for word in own - _function_words(other))
    is_plain = len(hits - own) >= 5 and for_other > max(0.12 * len(written), 4 * for_own)
    return other if is_plain else None


def _best_match(words: Counter[str]) -> tuple[str, set[str]]:
    """The language with most function words among `words`, and those words; "other" if there are few."""
    hits = {
        code: {word for word in words.keys() & _function_words(code) if len(word) > 1} for code in _known()
    }
    best = max(hits, key=lambda code: sum(words[word] ** 0.5 for word in hits[code]))
    return (best, hits[best]) if len(hits[best]) > 2 else ("other", set())


def _script(character: str) -> str:
    return re.split("[ -]", unicodedata.name(character, ""))[0]


def _words_by_script(words: Counter[str]) -> Counter[str]:
    """About how many words each script has. Where spaces are few, two characters count as a word."""
    halves: Counter[str] = Counter()
    for word, count in words.items():
        if word.isascii():
            halves["LATIN"] += 2 * count
            continue
        for script, letters in Counter(map(_script, filter(str.isalpha, word))).items():
            halves[script] += count * (letters if script in _LANGUAGE_OF_SCRIPT else 2 * (letters > 1))
    return Counter({script: count // 2 for script, count in halves.items()})


@cache
def _scripts_of(code: str) -> set[str]:
    scripts = Counter(_script(word[0]) for word in _function_words(code) if word)
    return {scripts.most_common(1)[0][0], *(["CJK", "KATAKANA"] if code == "ja" else [])}


@cache
def _known() -> list[str]:
    import stopwordsiso

    return sorted(stopwordsiso.langs(), key=lambda code: (code not in _NAMES, code))


@cache
def _function_words(code: str) -> frozenset[str]:
    import stopwordsiso

    # The library's English list holds every country code, such as "de", "la" and "es".
    return _ENGLISH if code == "en" else frozenset(stopwordsiso.stopwords(code))
