"""What several commands' options share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable

from corefadapt.runtime.files import expanded

CORPUS = "a name (sample, gum, ontogum, litbank, mudoco, craft), a file or a folder"

AddCommand = Callable[[str, str, str], ArgumentParser]


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"give a whole number of 1 or more, not {text!r}")
    return int(text)


def add_output(command: ArgumentParser) -> None:
    add = command.add_argument
    add("-o", "--output", type=expanded, required=True,
        help="the file to write: .conllu, .conll or .jsonl; .html to read; .csv for the "
        "entities; .txt for the text with names in place of pronouns")  # fmt: skip
    add("--format", choices=("brat",), help="make the output a new folder, to correct in brat")


def add_guidelines(command: ArgumentParser, types: bool = True) -> None:
    if types:
        command.add_argument("--types", metavar="TYPE,...", help="keep only entities of these "
                             "types, such as person,place,organization")  # fmt: skip
    command.add_argument("--singletons", choices=("keep", "drop"), help="what to do with an "
                         "entity that is mentioned once (default: as the labels do)")  # fmt: skip


def add_reading(command: ArgumentParser) -> None:
    add = command.add_argument
    add("input", metavar="INPUT", help="a corpus, a .txt or .md file, or a folder of those")
    add("--no-speakers", dest="speakers", action="store_false",
        help="read lines that begin `Anna:` as prose, and not as a transcript")  # fmt: skip
    add("--any-language", action="store_true", help="do not refuse text that is not English")


def add_workers(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--jobs", type=_positive, metavar="N", help="cores to use (default: all)")
    add("--scheduler", metavar="ADDRESS", help="run the tasks on this Dask cluster")
