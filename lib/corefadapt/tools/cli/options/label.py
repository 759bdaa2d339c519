"""The options of `label`."""

from corefadapt.runtime.files import expanded
from corefadapt.tools.cli.options.shared import AddCommand, add_guidelines, add_reading


def add_commands(command: AddCommand) -> None:
    label = command("label", "label", "write a page in which to correct chains, in a browser")
    add = label.add_argument
    add_reading(label)
    add("-o", "--output", type=expanded, required=True, metavar="PAGE", help="the .html file to "
        "write. It saves your work under the same name, as .jsonl")  # fmt: skip
    add("--model", default="english", help="what drafts the chains of unlabelled input: english "
        "(the default), a file written by train or adapt, or none, for a blank start")  # fmt: skip
    add_guidelines(label)
