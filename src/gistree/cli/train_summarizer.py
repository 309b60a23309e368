"""Train a summariser on rows with a question, a text, and sentence labels, a written summary or answers."""

import argparse

from gistree.cli.messages import say
from gistree.cli.options import add_input_arguments, read_options
from gistree.cli.training import add_training_arguments, start_training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser, "question", metavar="DATA")
    add_training_arguments(parser)


def run(args: argparse.Namespace) -> int:
    checkpoints = start_training(args)
    from gistree.train.config import load_config
    from gistree.train.summarizer.config import SummarizerConfig
    from gistree.train.summarizer.data import hold_out, read_sets
    from gistree.train.summarizer.run import train_summarizer

    config = load_config(SummarizerConfig(), args.config, args.set)
    train = read_sets(args.inputs, read_options(args))
    train, dev = (
        (train, read_sets(args.dev, read_options(args))) if args.dev else hold_out(train, config.dev_rows)
    )
    say(f"training on {sum(map(len, train.values())):,} rows, with {sum(map(len, dev.values())):,} for dev")
    train_summarizer(train, dev, config, args.output, checkpoints)
    say(f"wrote {args.output}; the checkpoints in {checkpoints} can go")
    return 0
