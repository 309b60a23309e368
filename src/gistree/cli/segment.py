"""Cut each text into EDUs and sentences. EDUs or sentences that the input brings are kept."""

import argparse

from gistree.cli.options import add_input_arguments, add_model_arguments, add_output_arguments
from gistree.cli.rows import run_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_output_arguments(parser)
    add_model_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from gistree.parsing.parser import Parser

    parser = Parser(args.model, threads=args.threads, language=args.language)
    return run_rows(args, lambda row: parser.segment(row.document()), args.threads)
