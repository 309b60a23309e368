"""Sample the unlabelled texts that the `fast` parser is distilled on, as JSON Lines on standard output.

Each source gives the words asked of it, in excerpts of whole paragraphs spread over its texts. A source is
a folder of .txt files, or a .jsonl.xz file whose rows have a `text` or QMSum's `meeting_transcripts`.
"""

import argparse
import json
import lzma
import random
import re
from pathlib import Path

EXCERPT_CHARACTERS = 3800


def excerpts(text):
    """Runs of lines; a line that is too long ends at a sentence."""
    while len(text) > EXCERPT_CHARACTERS // 4:
        head = text[:EXCERPT_CHARACTERS]
        ends = [
            found.end() for pattern in (r"[.?!] ", r"[.?!\"”] *\n") for found in re.finditer(pattern, head)
        ]
        end = len(head) if len(head) == len(text) or not ends else ends[-1]
        if end > EXCERPT_CHARACTERS // 4:
            yield text[:end].strip()
        text = text[end:]


def read_texts(source):
    if source.is_dir():
        paths = [path for path in sorted(source.rglob("*.txt")) if not path.name.startswith("LICENSE")]
        return [path.read_text(encoding="utf-8") for path in paths]
    with lzma.open(source, "rt", encoding="utf-8") as lines:
        return [row.get("text") or spoken(row["meeting_transcripts"]) for row in map(json.loads, lines)]


def spoken(turns):
    """A meeting without its transcribers' marks, or the spaces before its punctuation."""
    text = " ".join(turn["content"] for turn in turns)
    return re.sub(r" +(?=[,.?!])", "", " ".join(re.sub(r"\{\w+\}|[_@]", "", text).split()))


def sample(source, words, rng):
    """The opening of every text comes before the second excerpt of any."""
    found = [
        (place, rng.random(), excerpt)
        for text in read_texts(source)
        for place, excerpt in enumerate(excerpts(text))
    ]
    for _, _, excerpt in sorted(found):
        if words > 0:
            yield excerpt
        words -= len(excerpt.split())


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("sources", nargs="+", metavar="SOURCE:WORDS")
    rng = random.Random(0)
    texts = []
    for source in options.parse_args().sources:
        path, _, words = source.rpartition(":")
        texts += sample(Path(path), int(words), rng)
    rng.shuffle(texts)
    for text in texts:
        print(json.dumps({"text": text}))


if __name__ == "__main__":
    main()
