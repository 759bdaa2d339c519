"""The options of the commands that work on the book."""

from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress
from pathlib import Path

from corefadapt.runtime.files import expanded
from corefadapt.tools.cli.options.shared import CORPUS, AddCommand, add_workers


def _add_settings(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--corpus", metavar="NAME|PATH", help=f"{CORPUS} (default: gum, or failing that sample)")
    add("--profile", choices=("quick", "published", "full"), help="quick (the default): six "
        "domains and one seed; full: all domains and five seeds; published: as full, but it "
        "reuses the published results and computes only the rest")  # fmt: skip
    add("-p", dest="parameters", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"),
        help="set a parameter in each notebook that has it; a list is a,b")  # fmt: skip


def _minutes(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < 1e6:
            return float(text)
    raise ArgumentTypeError(f"give a number above 0, not {text!r}")


def add_commands(command: AddCommand) -> None:
    book = command("book", "book", "execute the notebooks and render the book")
    add = book.add_argument
    _add_settings(book)
    add("--only", action="append", default=[], metavar="STAGE", help="execute only this stage")
    add("--no-execute", action="store_true", help="render the published run; needs no corpus")
    add("--out", type=expanded, default=Path("_build"), metavar="DIR", help="(default: _build)")
    add_workers(book)

    add = command("notebooks", "book", "write the notebooks for students").add_argument
    add("-o", "--output", type=expanded, required=True, metavar="DIR", help="the folder to write")
    add("--corpus", default="sample", metavar="NAME|PATH", help="their corpus (default: sample)")
    add("--solutions", action="store_true", help="keep the exercises' solutions")

    tasks = command("tasks", "book", "export a chapter's tasks, for a system that runs elsewhere")
    tasks.add_argument("stage", metavar="STAGE", help="a chapter that compares methods")
    tasks.add_argument(
        "-o", "--output", type=expanded, required=True, metavar="DIR", help="a new folder"
    )
    _add_settings(tasks)

    add = command("verify", "book", "recompute a draw of the published results").add_argument
    add("--only", action="append", default=[], metavar="STAGE", help="check only this stage")
    add("--minutes", type=_minutes, default=5, metavar="N", help="time to spend (default: 5)")
