"""Reading and writing notebooks: sources, executed copies and students' copies."""

from collections.abc import Iterator
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from corefadapt.book.chapter.parameters import source_of
from corefadapt.runtime.files import replacing

# Under this key an executed notebook's metadata says how it was run.
RECORD = "corefadapt"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def tags(cell: NotebookNode) -> list[str]:
    """A cell's tags."""
    return cell.metadata.get("tags", [])


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells that run."""
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs(notebook: NotebookNode) -> Iterator[NotebookNode]:
    """Every output, in order."""
    for cell in code_cells(notebook):
        yield from cell.outputs


def read_source(root: Path, stage: str) -> NotebookNode:
    """A stage's notebook, without output, from its percent-format source."""
    notebook = jupytext.reads(source_of(root, stage), fmt="py:percent")
    notebook.metadata = nbformat.from_dict({"kernelspec": _KERNEL})
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata.pop("lines_to_next_cell", None)
    return notebook


def read_executed(path: Path) -> NotebookNode | None:
    """An executed notebook, or None if the file is absent or was not written by a build."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (OSError, ValueError, nbformat.ValidationError):
        return None
    return notebook if RECORD in notebook.metadata else None


def write(notebook: NotebookNode, path: Path) -> None:
    """Write a notebook as .ipynb."""
    with replacing(path) as scratch:
        nbformat.write(notebook, scratch)
