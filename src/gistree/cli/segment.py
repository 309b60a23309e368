"""Cut each text into EDUs and sentences. EDUs or sentences that the input brings are kept."""

import argparse

from gistree.cli.parse import add_segmenting_arguments, run_parser


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_segmenting_arguments(parser)


def run(args: argparse.Namespace) -> int:
    return run_parser(args, scope=None)
