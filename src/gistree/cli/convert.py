"""Rewrite tree files, records or a treebank in another format, or draw them. No model runs."""

import argparse

from gistree.cli.options import add_input_arguments, add_output_arguments
from gistree.cli.rows import run_rows
from gistree.document import Document
from gistree.errors import InputError
from gistree.inputs.row import Row


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_output_arguments(parser)
    parser.set_defaults(note_routine_losses=True)


def run(args: argparse.Namespace) -> int:
    return run_rows(args, _analysed_document)


def _analysed_document(row: Row) -> Document:
    document = row.document()
    if document.text.strip() and not document.edus:
        raise InputError("it is raw text, with no EDUs to convert: run gistree parse on it")
    return document
