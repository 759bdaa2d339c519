"""The options of `resolve`."""

from corefadapt.runtime.files import expanded
from corefadapt.tools.cli.options.shared import AddCommand, add_guidelines, add_output, add_reading


def add_commands(command: AddCommand) -> None:
    resolve = command("resolve", "resolve", "predict chains with a trained model")
    add = resolve.add_argument
    add("model", metavar="MODEL", help="english (bundled), or a file written by train or adapt")
    add_reading(resolve)
    add_output(resolve)
    add_guidelines(resolve)
    add("--mentions", choices=("gold", "detect"), help="gold links the spans marked in the input, "
        "and detect finds them (default: detect, unless it has spans and no chains)")  # fmt: skip
    add("--explain", type=expanded, metavar="FILE", help="write each document's neighbours and "
        "chosen member as JSON lines (adaptive and grand-ensemble)")  # fmt: skip
    add("--links", type=expanded, metavar="FILE", help="write each mention's likely antecedents "
        "and their probabilities as JSON lines (recommended, ranker and neural)")  # fmt: skip
