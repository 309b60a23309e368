"""Answer retrieval over gistree's chunks, beside LangChain's recursive character splitter.

    python benchmarks/chunking.py new_wiki.json.xz

The file is in SQuAD's format. Each article's paragraphs are joined, once with blank lines and once with
spaces, as in text taken from a PDF or a transcript. BM25 ranks the chunks of all articles for each question.
A chunk holds the answer if it covers the offsets of one that an annotator gave.
"""

import argparse
import json
import lzma
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from langchain_text_splitters import RecursiveCharacterTextSplitter

import gistree
from gistree.summary.terms import TermIndex

SIZES = (250, 500, 1000)
CONTEXT = 2000
"""The characters of best chunks that a reader is given, so that larger chunks have no advantage."""

Question = tuple[str, int, list[tuple[int, int]]]
"""Its text, its article, and the offsets of its answers."""
Chunk = tuple[int, int, int]
"""Its article, start and end."""


def join(articles: list[dict], separator: str) -> tuple[list[str], list[Question]]:
    texts, questions = [], []
    for number, article in enumerate(articles):
        text = ""
        for paragraph in article["paragraphs"]:
            for item in paragraph["qas"]:
                starts = [(len(text) + answer["answer_start"], answer["text"]) for answer in item["answers"]]
                answers = [(start, start + len(answer.rstrip())) for start, answer in starts]
                questions.append((item["question"], number, answers))
            text += paragraph["context"].rstrip() + separator
        texts.append(text)
    return texts, questions


def recursive(separators: list[str] | None) -> Callable[[gistree.Document, int], Iterator[tuple[int, int]]]:
    def split(document: gistree.Document, size: int) -> Iterator[tuple[int, int]]:
        splitter = RecursiveCharacterTextSplitter(
            separators, keep_separator="end" if separators else True, chunk_size=size, chunk_overlap=0
        )
        end = 0
        for piece in splitter.split_text(document.text):
            start = document.text.index(piece, end)
            yield start, (end := start + len(piece))

    return split


SPLITTERS = {
    "Recursive": recursive(None),
    "Recursive, also at `. `": recursive(["\n\n", "\n", ". ", " ", ""]),
    "gistree": gistree.chunk,
}


def hits(texts: list[str], chunks: list[Chunk], questions: list[Question]) -> np.ndarray:
    """For each question, whether the best chunk holds the answer, and whether those that fit CONTEXT do."""
    index = TermIndex([texts[at][start:end] for at, start, end in chunks])
    articles, starts, ends = np.array(chunks).T
    found = np.zeros((len(questions), 2))
    for number, (question, article, answers) in enumerate(questions):
        scores = index.bm25(question)
        matches = np.flatnonzero(scores)
        best = matches[np.argsort(-scores[matches], kind="stable")]
        best = best[np.cumsum(ends[best] - starts[best]) <= CONTEXT]
        holds = (articles[best] == article) & np.any(
            [(starts[best] <= a) & (b <= ends[best]) for a, b in answers], 0
        )
        found[number] = holds[:1].any(), holds.any()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--articles", type=int, help="use only the first so many")
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    with (lzma.open if args.file.suffix == ".xz" else open)(args.file, "rt", encoding="utf-8") as file:
        articles = json.load(file)["data"][: args.articles]

    rst_parser = gistree.Parser(threads=args.threads)
    print(f"| Paragraph breaks | Size | {' | '.join(SPLITTERS)} |\n|{'---|' * (2 + len(SPLITTERS))}")
    for name, separator in [("kept", "\n\n"), ("lost", " ")]:
        texts, questions = join(articles, separator)
        documents = list(rst_parser.pipe(texts))
        for size in SIZES:
            cells = []
            for split in SPLITTERS.values():
                chunks = [
                    (at, *span) for at, document in enumerate(documents) for span in split(document, size)
                ]
                first, within = hits(texts, chunks, questions).mean(axis=0) * 100
                cells.append(f"{first:.1f} / {within:.1f}")
            print(f"| {name} | {size:,} | {' | '.join(cells)} |", flush=True)
    words = sum(len(text.split()) for text in texts)
    print(f"\n{len(texts)} articles, {words:,} words, {len(questions):,} questions")


if __name__ == "__main__":
    main()
