"""What the commands that train a torch network share."""

import argparse
import os
from pathlib import Path

from gistree.cli.options import positive_int
from gistree.errors import UsageError, needs_extra
from gistree.runtime.model_folder import check_replaceable
from gistree.runtime.threads import thread_count


def add_training_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the model's folder")
    parser.add_argument("--dev", nargs="+", default=[], metavar="PATH", help="data that picks the best epoch")
    parser.add_argument("--config", type=Path, metavar="FILE", help="settings, in TOML")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="one setting, as in schedule.epochs=3"
    )
    parser.add_argument(
        "--checkpoints", type=Path, metavar="DIR", help="where a killed run resumes from (default: DIR.run)"
    )
    parser.add_argument("--threads", type=positive_int, metavar="N", help="default: one for each usable core")


def start_training(args: argparse.Namespace) -> Path:
    """Check the destination and the extra, and set torch's threads. Returns the folder for checkpoints."""
    check_replaceable(args.output)
    with needs_extra("train"):
        import onnxscript  # noqa: F401 (only the export needs it, hours from now)
        import torch
        import transformers  # noqa: F401
    torch.set_num_threads(thread_count(args.threads))
    output: Path = args.output.resolve()
    checkpoints: Path = args.checkpoints or output.with_name(f"{output.name}.run")
    if checkpoints.resolve().is_relative_to(output):
        raise UsageError("--checkpoints must lie outside the model's folder")
    for folder in (output, checkpoints):  # A path that cannot be written should fail now.
        existing = next(path for path in (folder, *folder.resolve().parents) if path.exists())
        if not existing.is_dir() or not os.access(existing, os.W_OK):
            raise UsageError(f"cannot write {folder}: {existing} is not a writable folder")
    return checkpoints
