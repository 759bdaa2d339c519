"""The options of the commands that make a model."""

from corefadapt.resolvers.methods import METHODS
from corefadapt.runtime.files import expanded
from corefadapt.tools.cli.options.shared import CORPUS, AddCommand, add_guidelines, add_workers


def add_commands(command: AddCommand) -> None:
    train = command("train", "models", "train a resolver and a mention detector")
    add = train.add_argument
    add("--source", nargs="+", action="extend", required=True, metavar="CORPUS", help=CORPUS)
    add("--split", choices=("train", "dev", "test"),
        help="keep only the source documents of this split (default: all)")  # fmt: skip
    add("--target", metavar="CORPUS", help="annotated documents of the kind you want to resolve")
    add("--method", choices=METHODS, default="recommended", metavar="NAME",
        help=f"{', '.join(METHODS)} (default: recommended)")  # fmt: skip
    add("--encoder", metavar="NAME|PATH", help="a pretrained RoBERTa, such as "
        "FacebookAI/roberta-base (neural's default). It makes a ranker more accurate, but "
        "slower")  # fmt: skip
    add("-o", "--output", type=expanded, required=True, metavar="MODEL", help="the file to write")
    add_guidelines(train, types=False)
    add_workers(train)

    adapt = command("adapt", "models", "give a model your guidelines, stated or labelled")
    add = adapt.add_argument
    add("model", metavar="MODEL", help="english, or a neural, recommended or ranker model's file")
    add("labelled", metavar="LABELLED", nargs="?", help=f"annotated documents: {CORPUS}. Without "
        "them, the model is stored with --types and --singletons")  # fmt: skip
    add_guidelines(adapt)
    add("-o", "--output", type=expanded, required=True, metavar="NEW", help="the file to write")
    add("--mentions-only", action="store_true",
        help="learn which spans to find, and do not read the chains")  # fmt: skip
    add("--estimate", action="store_true", help="also score the model with and without adapting, "
        "by cross-validation on those of LABELLED that did not begin as a draft")  # fmt: skip
