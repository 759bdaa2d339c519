"""The parser of the command line. It imports nothing heavy, so that `--help` is quick."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from corefadapt import __version__
from corefadapt.resolvers.methods import METHODS
from corefadapt.runtime.files import expanded

_CORPUS = (
    "a name (sample, gum, ontogum, litbank, mudoco, craft, tne, narc, democrat, openboek), a file "
    "or a folder"
)
_MODEL = "english, multilingual, english-gum, or a file written by train or adapt"
_MATCH = (
    "when two mentions are the same: equal spans (exact, the default), equal heads (head), or a "
    "span inside the key's that covers its head (partial) or its minimal span (min)"
)

# Adds a command, given its name, its module and its summary.
AddCommand = Callable[[str, str, str], ArgumentParser]


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see `{self.prog} --help`\n")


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


def _add_book_commands(command: AddCommand) -> None:
    book = command("book", "book", "execute the notebooks and render the book")
    add = book.add_argument
    _add_settings(book)
    add("--only", action="append", default=[], metavar="STAGE", help="execute only this stage")
    add("--no-execute", action="store_true", help="render the published run; needs no corpus")
    add("--out", type=expanded, default=Path("_build"), metavar="DIR", help="(default: _build)")
    _add_workers(book)

    add = command("notebooks", "book", "write the notebooks for students").add_argument
    add("-o", "--output", type=expanded, required=True, metavar="DIR", help="the folder to write")
    add("--corpus", default="sample", metavar="NAME|PATH", help="their corpus (default: sample)")
    add("--solutions", action="store_true", help="keep the exercises' solutions")

    tasks = command("tasks", "book", "export a chapter's tasks, for a system that runs elsewhere")
    add = tasks.add_argument
    add("stage", metavar="STAGE", help="a chapter that compares methods")
    add("-o", "--output", type=expanded, required=True, metavar="DIR", help="a new folder")
    _add_settings(tasks)

    add = command("verify", "book", "recompute a draw of the published results").add_argument
    add("--only", action="append", default=[], metavar="STAGE", help="check only this stage")
    add("--minutes", type=_minutes, default=5, metavar="N", help="time to spend (default: 5)")


def _add_corpus_commands(command: AddCommand) -> None:
    add = command("stats", "corpora", "count a corpus, in all and by domain").add_argument
    add("corpus", metavar="CORPUS", help=_CORPUS)
    add("--json", action="store_true", help="print JSON")

    score = command("score", "corpora", "score predicted chains against gold ones")
    compare = command("compare", "corpora", "test the difference between two systems' scores")
    for parser in score, compare:
        add, either = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
        add("key", metavar="KEY", help=f"the gold chains: {_CORPUS}")
        add("--json", action="store_true", help="print JSON, with scores from 0 to 1")
        either("--drop-singletons", action="store_true", default=None,
               help="ignore entities with one mention (default: if the key has none)")  # fmt: skip
        either("--keep-singletons", action="store_false", dest="drop_singletons", default=None,
               help="count them in any case, as the reference scorer does")  # fmt: skip
        add("--match", choices=("exact", "min", "head", "partial"), default="exact", help=_MATCH)
    score.add_argument("response", metavar="RESPONSE", help="the predicted chains")
    compare.add_argument("a", metavar="A", help="one system's chains")
    compare.add_argument("b", metavar="B", help="the other's, whose CoNLL F1 is subtracted")

    add = command("diff", "corpora", "list and count where two labellings differ").add_argument
    add("a", metavar="A", help=f"one labelling, or the key: {_CORPUS}")
    add("b", metavar="B", help="another of the same documents, or a model's output")
    add("--json", action="store_true", help="print JSON, with scores from 0 to 1")
    add("--drop-singletons", action="store_true", help="ignore entities with one mention")

    convert = command("convert", "corpora", "write a corpus in another format")
    convert.add_argument("input", metavar="INPUT", help=_CORPUS)
    _add_output(convert)


def _add_model_commands(command: AddCommand) -> None:
    label = command("label", "label", "write a page in which to correct chains, in a browser")
    add = label.add_argument
    _add_reading(label)
    add("other", metavar="B", nargs="?", help="a second labelling of INPUT's documents. The page "
        "then shows each difference, to be settled")  # fmt: skip
    add("-o", "--output", type=expanded, required=True, metavar="PAGE", help="the .html file to "
        "write. It saves your work under the same name, as .jsonl")  # fmt: skip
    add("--model", default="english", help="what drafts the chains of unlabelled input: "
        f"{_MODEL}; or none, for a blank start (default: english)")  # fmt: skip
    _add_guidelines(label)

    train = command("train", "models", "train a resolver and a mention detector")
    add = train.add_argument
    add("--source", nargs="+", action="extend", required=True, metavar="CORPUS", help=_CORPUS)
    add("--split", choices=("train", "dev", "test"),
        help="keep only the source documents of this split (default: all)")  # fmt: skip
    add("--target", metavar="CORPUS", help="annotated documents of the kind you want to resolve")
    add("--method", choices=METHODS, default="recommended", metavar="NAME",
        help=f"{', '.join(METHODS)} (default: recommended)")  # fmt: skip
    add("--encoder", metavar="NAME|PATH", help="a pretrained RoBERTa or XLM-R, such as "
        "FacebookAI/roberta-base (neural's default). It makes a ranker more accurate, but "
        "slower")  # fmt: skip
    add("-o", "--output", type=expanded, required=True, metavar="MODEL", help="the file to write")
    _add_guidelines(train, types=False)
    _add_workers(train)

    adapt = command("adapt", "models", "give a model your guidelines, stated or labelled")
    add = adapt.add_argument
    add("model", metavar="MODEL", help=f"{_MODEL}: a neural, recommended or ranker model")
    add("labelled", metavar="LABELLED", nargs="?", help=f"annotated documents: {_CORPUS}. Without "
        "them, the model is stored with --like, --types and --singletons")  # fmt: skip
    _add_guidelines(adapt)
    _add_language(adapt)
    add("-o", "--output", type=expanded, required=True, metavar="NEW", help="the file to write")
    add("--mentions-only", action="store_true",
        help="learn which spans to find, and do not read the chains")  # fmt: skip
    add("--estimate", action="store_true", help="also score the model with and without adapting, "
        "by cross-validation on those of LABELLED that did not begin as a draft")  # fmt: skip

    resolve = command("resolve", "resolve", "predict chains with a trained model")
    add = resolve.add_argument
    add("model", metavar="MODEL", help=_MODEL)
    _add_reading(resolve)
    _add_output(resolve)
    _add_guidelines(resolve)
    add("--mentions", choices=("gold", "detect"), help="gold links the spans marked in the input, "
        "and detect finds them (default: detect, unless it has spans and no chains)")  # fmt: skip
    add("--explain", type=expanded, metavar="FILE", help="write each document's neighbours and "
        "chosen member as JSON lines (adaptive and grand-ensemble)")  # fmt: skip
    add("--links", type=expanded, metavar="FILE", help="write each mention's likely antecedents "
        "and their probabilities as JSON lines (recommended, ranker and neural)")  # fmt: skip


def _add_settings(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--corpus", metavar="NAME|PATH", help=f"{_CORPUS} (default: gum, or failing that sample)")
    add("--profile", choices=("quick", "published", "full"), help="quick (the default): six "
        "domains and one seed; full: all domains and five seeds; published: as full, but it "
        "reuses the published results and computes only the rest")  # fmt: skip
    add("-p", dest="parameters", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"),
        help="set a parameter in each notebook that has it; a list is a,b")  # fmt: skip


def _add_output(command: ArgumentParser) -> None:
    add = command.add_argument
    add("-o", "--output", type=expanded, required=True,
        help="the file to write: .conllu, .conll or .jsonl; .html to read; .csv for the "
        "entities; .txt for the text with names in place of pronouns")  # fmt: skip
    add("--format", choices=("brat",), help="make the output a new folder, to correct in brat")


def _add_guidelines(command: ArgumentParser, types: bool = True) -> None:
    command.add_argument("--like", metavar="CORPUS", help="mark as this corpus does. english "
                         "knows gum, ontogum, litbank, craft, mudoco and tne")  # fmt: skip
    if types:
        command.add_argument("--types", metavar="TYPE,...", help="keep only entities of these "
                             "types, such as person,place,organization")  # fmt: skip
    command.add_argument("--singletons", choices=("keep", "drop"), help="what to do with an "
                         "entity that is mentioned once (default: as the labels do)")  # fmt: skip


def _add_reading(command: ArgumentParser) -> None:
    add = command.add_argument
    add("input", metavar="INPUT", help="a corpus, a .txt or .md file, or a folder of those")
    add("--no-speakers", dest="speakers", action="store_false",
        help="read lines that begin `Anna:` as prose, and not as a transcript")  # fmt: skip
    _add_language(command)


def _add_language(command: ArgumentParser) -> None:
    command.add_argument("--any-language", action="store_true",
                         help="do not refuse a language that the model is not for")  # fmt: skip


def _add_workers(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--jobs", type=_positive, metavar="N", help="cores to use (default: all)")
    add("--scheduler", metavar="ADDRESS", help="run the tasks on this Dask cluster")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"give a whole number of 1 or more, not {text!r}")
    return int(text)


def _minutes(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < 1e6:
            return float(text)
    raise ArgumentTypeError(f"give a number above 0, not {text!r}")
