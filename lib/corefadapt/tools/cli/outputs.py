"""Checks on where a command is to write, made before its work and not after."""

import os
from argparse import Namespace
from pathlib import Path

from corefadapt.data import formats
from corefadapt.data.kinds import check_replaceable
from corefadapt.errors import CorefAdaptError
from corefadapt.tools.output import check_destination


def check_output(output: Path, kind: str, *inputs: str | Path) -> None:
    """Refuse a file that cannot be written, or that would replace an input or another kind."""
    _check_place(output, inputs)
    check_replaceable(output, kind)


def check_documents_output(options: Namespace, *inputs: str | Path) -> None:
    """The same for an output whose extension or `--format` gives its kind."""
    _check_place(options.output, inputs, is_folder=bool(options.format))
    if not options.format:
        check_destination(options.output)


def _check_place(output: Path, inputs: tuple[str | Path, ...], is_folder: bool = False) -> None:
    if output.is_dir() and not is_folder:
        raise CorefAdaptError(f"{output}: this is a folder; name a file")
    folder = next(parent for parent in output.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise CorefAdaptError(f"{output}: cannot write in {folder}; choose another place")
    formats.check_output(output, *filter(None, inputs))
