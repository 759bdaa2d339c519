"""The options of the commands that count, score and convert corpora."""

from corefadapt.tools.cli.options.shared import CORPUS, AddCommand, add_output

_MATCH = (
    "when two mentions are the same: equal spans (exact, the default), equal heads (head), or a "
    "span inside the key's that covers its head (partial) or its minimal span (min)"
)


def add_commands(command: AddCommand) -> None:
    add = command("stats", "corpora", "count a corpus, in all and by domain").add_argument
    add("corpus", metavar="CORPUS", help=CORPUS)
    add("--json", action="store_true", help="print JSON")

    score = command("score", "corpora", "score predicted chains against gold ones")
    compare = command("compare", "corpora", "test the difference between two systems' scores")
    for parser in score, compare:
        add, either = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
        add("key", metavar="KEY", help=f"the gold chains: {CORPUS}")
        add("--json", action="store_true", help="print JSON, with scores from 0 to 1")
        either("--drop-singletons", action="store_true", default=None,
               help="ignore entities with one mention (default: if the key has none)")  # fmt: skip
        either("--keep-singletons", action="store_false", dest="drop_singletons", default=None,
               help="count them in any case, as the reference scorer does")  # fmt: skip
        add("--match", choices=("exact", "min", "head", "partial"), default="exact", help=_MATCH)
    score.add_argument("response", metavar="RESPONSE", help="the predicted chains")
    compare.add_argument("a", metavar="A", help="one system's chains")
    compare.add_argument("b", metavar="B", help="the other's, whose CoNLL F1 is subtracted")

    convert = command("convert", "corpora", "write a corpus in another format")
    convert.add_argument("input", metavar="INPUT", help=CORPUS)
    add_output(convert)
