"""`corefadapt label`."""

from argparse import Namespace
from pathlib import Path

from corefadapt.data import kinds
from corefadapt.data.datasets import iter_corpus
from corefadapt.data.document import Document
from corefadapt.data.guidelines import Guidelines
from corefadapt.errors import CorefAdaptError, note
from corefadapt.resolvers.model import Model, load_model, model_path
from corefadapt.runtime.files import replacing
from corefadapt.runtime.progress import track
from corefadapt.tools.cli.inputs import in_language, plain_files, read_input
from corefadapt.tools.editor.drafts import Draft, as_labelled, drafted
from corefadapt.tools.editor.page import MOST_WORDS, labelling_page, within_limits
from corefadapt.tools.output import check_output

# A text file with more is over the limit on words, and is refused without being read.
_MOST_BYTES = 50 * MOST_WORDS


def _read(options: Namespace, plain: list[Path]) -> list[Document]:
    for file in plain:
        if file.stat().st_size > _MOST_BYTES:
            raise CorefAdaptError(
                f"{file}: over {_MOST_BYTES:,} bytes, and the labelling page takes {MOST_WORDS:,} "
                "words in a document; split it into shorter files"
            )
    documents = list(within_limits(read_input(options.input, plain, False, options.speakers)))
    if any(d.text.syntax and d.text.syntax.origin == "corpus" for d in documents):
        note(f"the page saves jsonlines, which holds no trees; keep {options.input} for those")
    return documents


def _drafting_model(name: str, stated: Guidelines) -> Model:
    try:
        model = load_model(name).with_guidelines(None, stated.singletons, stated.like)
        if stated.types and not model.types:
            note(f"{name} knows no entity types, so its draft has entities of every type")
        return model.with_guidelines(stated.types) if stated.types and model.types else model
    except CorefAdaptError as error:
        raise CorefAdaptError(f"{error}. To label without a draft, give --model none") from error


def _disputed(documents: list[Document], other: str, plain: list[Path]) -> list[Draft]:
    from corefadapt.metrics.pairing import pair_documents  # It loads numba.
    from corefadapt.tools.editor.disputes import disputed

    if plain:
        raise CorefAdaptError(f"{plain[0]}: this is plain text; give two labellings, or one input")
    pairs = pair_documents(documents, iter_corpus(other), "second", retokenises=False)
    return [disputed(*pair) for pair in pairs]


def _short(paths: list[str]) -> list[str]:
    """The page is passed around, so it has no more of two paths than tells them apart."""
    whole = [Path(path).absolute() for path in paths]
    depth = 1 if len({path.name for path in whole}) == len(whole) else 2
    return ["/".join(path.parts[-depth:]) for path in whole]


def label(options: Namespace) -> None:
    """Write the page, with the input's own chains if it has been labelled, or else a draft."""
    output, plain = options.output, plain_files(options.input)
    if output.suffix.lower() not in (".html", ".htm"):
        raise CorefAdaptError(f"{output}: this will be a web page; end its name with .html")
    check_output(
        output, kinds.EDITOR, *(plain or [options.input]), options.other, model_path(options.model)
    )
    documents = _read(options, plain)
    types = dict.fromkeys(filter(None, map(str.strip, (options.types or "").split(","))))
    guidelines, model = Guidelines(tuple(types), options.singletons, options.like), None
    sides = [] if options.other is None else [options.input, options.other]
    if sides:
        drafts = _disputed(documents, options.other, plain)
        start = f"with {sum(len(draft.disputes) for draft in drafts):,} choice(s) between the two"
    elif any(document.mentions or document.done is not None for document in documents):
        drafts, start = as_labelled(documents), "with their own chains"
    elif options.model == "none":
        drafts, start = [drafted(document, None) for document in documents], "with no draft"
    else:
        model = _drafting_model(options.model, guidelines)
        if not options.any_language:
            documents = list(in_language(documents, model.is_multilingual))
        guidelines = model.guidelines._replace(types=model.follows.types or guidelines.types)
        drafts = [drafted(d, model) for d in track(documents, "Drafting", len(documents))]
        start = f"drafted by {options.model}"
    saved = output.with_suffix(".jsonl").name
    page = labelling_page(drafts, saved, guidelines, model.types if model else (), _short(sides))
    with replacing(output) as scratch:
        scratch.write_text(page, encoding="utf-8")
    done = sum(bool(draft.document.done) for draft in drafts)
    print(f"Wrote {output}: {len(drafts):,} document(s) {start}, {done:,} marked as done")
    print(f"Open it in a browser. Save downloads {saved}")
