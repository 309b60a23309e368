"""Time gistree's parsers beside Dipo's 400M parser, on the same GUM documents and the same cores.

Needs `pip install dipo`. Its DMRST parser on ModernBERT-large has the shape of its released model. Here its
heads are untrained and it is given the gold EDUs, which spares it segmenting; gistree starts from raw text.
"""

import argparse
import tempfile
import time
from pathlib import Path

import torch
from dipo.rst.data.reader import read_rst_file
from dipo.rst.parsers.dmrst.configuration_dmrst import DMRSTConfig
from dipo.rst.parsers.dmrst.modeling_dmrst import DMRSTParser

from gistree import Parser, write
from gistree.corpora.gum import read_gum
from gistree.relations import GUM_MONONUCLEAR, GUM_MULTINUCLEAR
from gistree.runtime.threads import usable_cores


def dipo_seconds(documents):
    torch.set_num_threads(usable_cores())
    relations = [(name, "rst") for name in GUM_MONONUCLEAR] + [
        (name, "multinuc") for name in GUM_MULTINUCLEAR
    ]
    config = DMRSTConfig("", "", relation_types=relations, model_name="answerdotai/ModernBERT-large")
    parser = DMRSTParser(config).eval()
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{document.id}.rs3") for document in documents]
        for document, path in zip(documents, paths, strict=True):
            write(document, path)
        trees = [read_rst_file(str(path)) for path in paths]
    parser.predict(trees[0])
    started = time.perf_counter()
    for tree in trees:
        parser.predict(tree)
    return time.perf_counter() - started


def gistree_seconds(model, documents):
    parser = Parser(model)
    parser.parse("The first call sets the threads up, so it is not timed.")
    started = time.perf_counter()
    list(parser.pipe(document.text for document in documents))
    return time.perf_counter() - started


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("gum", type=Path, help="a GUM checkout")
    options.add_argument("--models", nargs="+", default=["fast"])
    options.add_argument("--documents", type=int, default=10, help="how many, spread over the test split")
    args = options.parse_args()
    documents = read_gum(args.gum, "test")
    documents = documents[:: max(1, len(documents) // args.documents)]
    words = sum(len(document.text.split()) for document in documents)
    seconds = {model: gistree_seconds(model, documents) for model in args.models}
    seconds["Dipo 400M"] = dipo_seconds(documents)
    print(f"{len(documents)} documents, {words:,} words, {usable_cores()} cores")
    for name, taken in seconds.items():
        print(f"{name:<12}{words / taken:>9,.0f} words a second{seconds['Dipo 400M'] / taken:>8.1f}x")


if __name__ == "__main__":
    main()
