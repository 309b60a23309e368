"""The chart search on one core, beside the same method in plain Python. Two EDUs a sentence, beam 10."""

import argparse
import heapq
import math
import random
import time
from dataclasses import replace

import numpy as np

from gistree.treebank.search import search
from gistree.treebank.settings import MENDED, PAPER


def python_chart(leaves, target, beam):
    """The paper's stochastic beam. A candidate is (polarity, attention, nuclearity, left, right)."""
    size = len(leaves)
    cells = {(i, i + 1): leaf for i, leaf in enumerate(leaves)}
    for span in range(2, size + 1):
        temperature = size - span + 1
        for i in range(size - span + 1):
            made = []
            for k in range(i + 1, i + span):
                for left in cells[i, k]:
                    for right in cells[k, i + span]:
                        total = left[1] + right[1]
                        weighted = (left[0] * left[1] + right[0] * right[1]) / total
                        made.append((weighted, total / 2, "SN" if right[1] > left[1] else "NS", left, right))
                        made.append(((left[0] + right[0]) / 2, total / 2, "NN", left, right))
            keys = [
                1 / (max(abs(each[0] - target), 1e-6) * temperature) - math.log(random.expovariate(1))
                for each in made
            ]
            cells[i, i + span] = [made[at] for at in heapq.nlargest(beam, range(len(made)), keys.__getitem__)]
    return cells[0, size]


def python_search(polarity, attention, target, _):
    edus = [[leaf] for leaf in zip(polarity, attention, strict=True)]
    sentences = [python_chart(edus[at : at + 2], target, 10) for at in range(0, len(edus), 2)]
    return min(python_chart(sentences, target, 10), key=lambda each: abs(each[0] - target))


def make_texts(size, count):
    generator = np.random.default_rng(size)
    for number in range(count):
        polarity, attention = generator.uniform(-1, 1, size), generator.uniform(0.01, 1, size)
        yield polarity.tolist(), attention.tolist(), number % 5 / 2 - 1, [gap % 2 for gap in range(size - 1)]


def milliseconds(function, texts, repeats):
    """The least mean CPU time of some passes over the texts."""
    passes = []
    for _ in range(repeats):
        started = time.process_time()
        for text in texts:
            function(*text)
        passes.append(time.process_time() - started)
    return min(passes) / len(texts) * 1000


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--edus", type=int, nargs="+", default=[20, 50, 100, 1000, 10_000])
    args = options.parse_args()
    search([0, 0], [1, 1], 0)
    print("| EDUs | Plain Python, ms | Stochastic, ms | Ratio | Plain beam, ms | Default, ms |")
    print("|---|---|---|---|---|---|")
    for size in args.edus:
        texts = list(make_texts(size, max(1, 2000 // size)))
        stochastic, plain, mended = (
            milliseconds(
                lambda *text, settings=settings: search(*text, settings), texts, 5 if size <= 100 else 1
            )
            for settings in (PAPER, replace(PAPER, stochastic=False), MENDED)
        )
        python = ratio = ""
        if size <= 100:
            slow = milliseconds(python_search, texts[: max(2, 400 // size - 2)], 1)
            python, ratio = f"{slow:,.0f}", f"{slow / stochastic:.0f}x"
        print(
            f"| {size:,} | {python} | {stochastic:,.3f} | {ratio} | {plain:,.3f} | {mended:,.3f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
