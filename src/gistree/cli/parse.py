"""Find the EDUs and the RST tree of each text. EDUs or sentences that the input brings are kept."""

import argparse

from gistree.cli.options import add_input_arguments, add_model_arguments, add_output_arguments
from gistree.cli.rows import run_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_output_arguments(parser)
    add_model_arguments(parser)
    parser.add_argument(
        "--scope",
        choices=["document", "sentence"],
        default="document",
        help="one tree for the document, or one for each sentence (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    from gistree.parsing.parser import Parser

    parser = Parser(args.model, threads=args.threads, scope=args.scope, language=args.language)
    return run_rows(args, lambda row: parser.parse(row.document()), args.threads)
