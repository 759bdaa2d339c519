"""The parser of the command line."""

from argparse import ArgumentParser
from typing import NoReturn

from corefadapt import __version__
from corefadapt.tools.cli.options import book, corpora, label, models, resolve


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

    for options in (book, corpora, label, models, resolve):
        options.add_commands(command)
    add = command("cache", "storage", "show the cache's size, or clear it").add_argument
    add("action", nargs="?", choices=("size", "clear"), default="size",
        help="clear removes computed results and keeps downloaded corpora")  # fmt: skip
    return parser
