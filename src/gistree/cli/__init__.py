"""The `gistree` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""

from gistree.cli.main import main

__all__ = ["main"]
