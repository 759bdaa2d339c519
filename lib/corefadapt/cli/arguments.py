"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from corefadapt import __version__
from corefadapt.methods import METHODS

_CORPUS = "a name (sample, gum, ontogum, litbank, mudoco), a file or a folder"
_OUTPUT = "the file to write: .conllu, .conll, .jsonl or .html"

AddCommand = Callable[[str, str, str], ArgumentParser]


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see `{self.prog} --help`\n")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"give a whole number of 1 or more, not {text!r}")
    return int(text)


def _add_workers(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--jobs", type=_positive, metavar="N", help="cores to use (default: all)")
    add("--scheduler", metavar="ADDRESS", help="run the tasks on this Dask cluster")


def _add_book_commands(command: AddCommand) -> None:
    book = command("book", "book", "execute the notebooks and render the book")
    add = book.add_argument
    add("--corpus", metavar="NAME|PATH", help=f"{_CORPUS} (default: gum, or failing that sample)")
    add("--profile", choices=("quick", "full"), help="quick (the default): six domains and one "
        "seed; full: all domains and five seeds")  # fmt: skip
    add("-p", dest="parameters", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"),
        help="set a parameter in each notebook that has it; a list is a,b")  # fmt: skip
    add("--only", action="append", default=[], metavar="STAGE", help="execute only this stage")
    add("--no-execute", action="store_true", help="render the published run; needs no corpus")
    add("--out", type=Path, default=Path("_build"), metavar="DIR", help="(default: _build)")
    _add_workers(book)

    add = command("notebooks", "book", "write the notebooks for students").add_argument
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write")
    add("--corpus", default="sample", metavar="NAME|PATH", help="their corpus (default: sample)")
    add("--solutions", action="store_true", help="keep the exercises' solutions")


def _add_corpus_commands(command: AddCommand) -> None:
    add = command("stats", "corpora", "count a corpus, in all and by domain").add_argument
    add("corpus", metavar="CORPUS", help=_CORPUS)
    add("--json", action="store_true", help="print JSON")

    add = command("score", "corpora", "score predicted chains against gold ones").add_argument
    add("key", metavar="KEY", help=f"the gold chains: {_CORPUS}")
    add("response", metavar="RESPONSE", help="the predicted chains")
    add("--json", action="store_true", help="print JSON, with scores from 0 to 1")
    add("--drop-singletons", action="store_true", help="ignore entities with one mention")
    add("--match", choices=("exact", "min"), default="exact", help="min also accepts a span "
        "inside the key's that covers its minimal span (default: exact)")  # fmt: skip

    add = command("convert", "corpora", "write a corpus in another format").add_argument
    add("input", metavar="INPUT", help=_CORPUS)
    add("-o", "--output", type=Path, required=True, help=_OUTPUT)


def _add_model_commands(command: AddCommand) -> None:
    train = command("train", "models", "train a resolver and a mention detector")
    add = train.add_argument
    add("--source", nargs="+", action="extend", required=True, metavar="CORPUS", help=_CORPUS)
    add("--target", metavar="CORPUS", help="annotated documents of the kind you want to resolve")
    add("--method", choices=METHODS, default="recommended", metavar="NAME",
        help=f"{', '.join(METHODS)} (default: recommended)")  # fmt: skip
    add("--encoder", metavar="NAME|PATH", help="give the ranker a pretrained RoBERTa, such as "
        "FacebookAI/roberta-base: more accurate, but slower")  # fmt: skip
    add("-o", "--output", type=Path, required=True, metavar="MODEL", help="the file to write")
    _add_workers(train)

    add = command("resolve", "models", "predict chains with a trained model").add_argument
    add("model", metavar="MODEL", help="a file written by train")
    add("input", metavar="INPUT", help="a corpus, a .txt file or a folder of .txt files")
    add("-o", "--output", type=Path, required=True, help=_OUTPUT)
    add("--mentions", choices=("gold", "detect"), help="gold links the spans marked in the input, "
        "and detect finds them (default: gold, or detect for plain text)")  # fmt: skip
    add("--explain", type=Path, metavar="FILE", help="write each document's neighbours and "
        "chosen member as JSON lines (adaptive and grand-ensemble)")  # fmt: skip
    add("--links", type=Path, metavar="FILE", help="write each mention's likely antecedents and "
        "their probabilities as JSON lines (recommended and ranker)")  # fmt: skip


def make_parser() -> ArgumentParser:
    """The parser. Each command sets `run` to its module and function."""
    parser = _Parser(
        prog="corefadapt",
        description="A study of domain adaptation for coreference, and the resolvers from it.",
        epilog="`corefadapt COMMAND --help` lists a command's options.",
    )
    parser.add_argument("--version", action="version", version=f"corefadapt {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, module: str, summary: str) -> ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        added = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        added.set_defaults(run=(module, name))
        return added

    _add_book_commands(command)
    _add_corpus_commands(command)
    _add_model_commands(command)
    add = command("cache", "storage", "show the cache's size, or clear it").add_argument
    add("action", nargs="?", choices=("size", "clear"), default="size",
        help="clear removes computed results and keeps downloaded corpora")  # fmt: skip
    return parser
