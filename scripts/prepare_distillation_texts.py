"""Sample the unlabelled texts that the `fast` parser is distilled on, as JSON Lines on standard output.

Each folder of .txt files gives the words asked of it, in excerpts of whole paragraphs spread over its files.
"""

import argparse
import json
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


def sample(folder, words, rng):
    """The opening of every file comes before the second excerpt of any."""
    paths = [path for path in sorted(folder.rglob("*.txt")) if not path.name.startswith("LICENSE")]
    found = [
        (place, rng.random(), excerpt)
        for path in paths
        for place, excerpt in enumerate(excerpts(path.read_text(encoding="utf-8")))
    ]
    for _, _, excerpt in sorted(found):
        if words > 0:
            yield excerpt
        words -= len(excerpt.split())


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folders", nargs="+", metavar="FOLDER:WORDS")
    rng = random.Random(0)
    texts = []
    for source in options.parse_args().folders:
        folder, _, words = source.rpartition(":")
        texts += sample(Path(folder), int(words), rng)
    rng.shuffle(texts)
    for text in texts:
        print(json.dumps({"text": text}))


if __name__ == "__main__":
    main()
