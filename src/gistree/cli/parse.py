"""Find the EDUs and the RST tree of each text. EDUs or sentences that the input brings are kept."""

import argparse
from functools import partial
from typing import TYPE_CHECKING

from gistree.cli import options
from gistree.cli.rows import run_rows
from gistree.document import Document
from gistree.inputs.row import Row
from gistree.parsing.settings import SCOPES

if TYPE_CHECKING:
    from gistree.parsing.handle import ParserHandle


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_segmenting_arguments(parser)
    parser.add_argument(
        "--scope",
        choices=SCOPES,
        default="document",
        help="one tree for the document, or one for each sentence (default: %(default)s)",
    )


def add_segmenting_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_arguments(parser)
    options.add_output_arguments(parser)
    options.add_model_arguments(parser)
    options.add_scheduler_argument(parser)


def run(args: argparse.Namespace) -> int:
    return run_parser(args, args.scope)


def run_parser(args: argparse.Namespace, scope: str | None) -> int:
    """Parse every row or, with no `scope`, only segment it."""
    from gistree.parsing.handle import ParserHandle
    from gistree.parsing.parser import Parser

    if args.scheduler:
        handle = ParserHandle.of(args.model, scope or "document", args.language)
        return run_rows(args, [partial(_on_worker, handle, scope is not None)], scheduler=args.scheduler)
    parser = Parser(args.model, args.threads, scope or "document", args.language)
    return run_rows(args, [Row.document, *parser.stages(with_tree=scope is not None)], args.threads)


def _on_worker(handle: "ParserHandle", with_tree: bool, row: Row) -> Document:
    parser = handle.load()
    return parser.parse(row.document()) if with_tree else parser.segment(row.document())
