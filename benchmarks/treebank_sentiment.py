"""EDU polarity on SPOT, from the segmenter's states and from an encoder that reads each EDU alone.

DATA holds spot/spot-{yelp13,imdb}-edus.txt.xz, yelp_2013/train.jsonl.xz and imdb/train.jsonl.xz.
The model is fitted on the first reviews of each site. SPOT's labels choose only the two thresholds.
"""

import argparse
import lzma
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gistree.document import Document
from gistree.inputs.reader import read_documents
from gistree.parsing.handle import ParserHandle
from gistree.treebank.scale import Scale
from gistree.treebank.sentiment import SentimentModel, StateReader

SITES = {"Yelp": ("yelp13", "yelp_2013", Scale(1, 5)), "IMDB": ("imdb", "imdb", Scale(1, 10))}
FOLDS = 10


def read_spot(path):
    """Each review, with its EDUs and sentences, and its EDUs' labels: 0, 1 or 2 for -, 0 or +."""
    with lzma.open(path, "rt", encoding="utf-8") as file:
        for block in file.read().strip().split("\n\n"):
            text, edus, sentences, labels = "", [], [], []
            opens_sentence = True
            for line in block.split("\n")[1:]:
                label, _, marked = line.partition("\t")
                words = marked.replace("<s>", "").strip()
                edus.append((len(text), len(text) + len(words)))
                sentences.append((len(text) if opens_sentence else sentences.pop()[0], edus[-1][1]))
                labels.append("-0+".index(label))
                text, opens_sentence = f"{text}{words} ", marked.endswith("<s>")
            yield Document.from_offsets(text.rstrip(), edus, sentences), np.array(labels)


def macro_f1(predicted, gold):
    """Over the last axis."""
    each = [
        ((predicted == c) & (gold == c)).sum(-1) / ((predicted == c).sum(-1) + (gold == c).sum())
        for c in range(3)
    ]
    return 200 * np.mean(each, axis=0)


def cross_validated_f1(scores, labels):
    """Each tenth of the reviews is cut into classes at the thresholds that are best for the others."""
    fold = np.concatenate([np.full(len(each), number % FOLDS) for number, each in enumerate(labels)])
    scores, labels = np.concatenate(scores), np.concatenate(labels)
    predicted = np.empty_like(labels)
    for held in range(FOLDS):
        rest = fold != held
        cuts = np.quantile(scores[rest], np.linspace(0.1, 0.9, 41))
        low, high = (cuts[index][:, None] for index in np.triu_indices(len(cuts)))
        classes = (scores > low).astype(np.int8) + (scores > high)
        predicted[~rest] = classes[macro_f1(classes[:, rest], labels[rest]).argmax(), ~rest]
    return macro_f1(predicted, labels)


def measure(reader, data, site, count):
    spot_name, reviews_name, scale = SITES[site]
    reviews = list(islice(read_documents([data / reviews_name / "train.jsonl.xz"]), count))
    started = time.process_time()
    states = [reader.read(review)[1] for review in reviews]
    rate = sum(len(review.text.split()) for review in reviews) / (time.process_time() - started)
    model = SentimentModel.fit(reader, states, [review.fields["rating"] for review in reviews], scale)
    documents, labels = zip(*read_spot(data / "spot" / f"spot-{spot_name}-edus.txt.xz"), strict=True)
    scored = [model.score(document).fields for document in documents]
    plain = cross_validated_f1([each["polarity"] for each in scored], labels)
    gated = cross_validated_f1([np.multiply(each["polarity"], each["attention"]) for each in scored], labels)
    return f"{model.facts['held_out_correlation']:.2f} | {plain:.1f} | {gated:.1f} | {rate:,.0f}"


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--reviews", type=int, default=2000, help="of each site, to fit on")
    options.add_argument("--model", default="fast")
    options.add_argument("--encoder", help="measure this one instead, such as intfloat/e5-small-v2")
    args = options.parse_args()
    with TemporaryDirectory() as scratch:
        encoder = Path(scratch) / "encoder" if args.encoder else None
        if encoder:
            from gistree.train.edu_encoder import export_edu_encoder

            export_edu_encoder(args.encoder, encoder)
        reader = StateReader(ParserHandle.of(args.model, language="en"), encoder)
        print("| States | Site | Held-out correlation | F1, polarity | F1, gated | Words a CPU second |")
        print("|---|---|---|---|---|---|")
        for site in SITES:
            figures = measure(reader, args.data, site, args.reviews)
            print(f"| {args.encoder or 'segmenter'} | {site} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
