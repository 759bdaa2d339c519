"""`corefadapt resolve`."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from corefadapt.data import kinds
from corefadapt.data.datasets import iter_corpus
from corefadapt.data.labels import has_chain
from corefadapt.errors import CorefAdaptError, note
from corefadapt.resolvers.model import load_model, model_path, read_ahead
from corefadapt.runtime.files import replacing
from corefadapt.runtime.progress import track
from corefadapt.tools.cli.inputs import in_language, plain_files, read_input
from corefadapt.tools.output import Pair, check_output, write_pairs


def _check_outputs(options: Namespace, plain: list[Path]) -> None:
    outputs = [options.output, options.explain, options.links]
    paths = [output.resolve() for output in outputs if output]
    if len(set(paths)) < len(paths):
        raise CorefAdaptError("-o, --explain and --links name the same file; give each its own")
    for output, kind in zip(outputs, [options.format, kinds.NEIGHBOURS, kinds.LINKS], strict=True):
        if output:
            check_output(output, kind, *(plain or [options.input]), model_path(options.model))


def _json_lines(path: Path, stack: ExitStack) -> Callable[[object], None]:
    file = stack.enter_context(stack.enter_context(replacing(path)).open("w", encoding="utf-8"))
    return lambda value: print(json.dumps(value, ensure_ascii=False), file=file)


def _default_mentions(corpus: str) -> str:
    """Decided by the whole input, since one document of a key may happen to have no chain."""
    has_spans = False
    for document in iter_corpus(corpus):
        if has_chain(document):
            note(
                f"{corpus} has chains, so the model finds its own mentions; --mentions gold links "
                "the marked spans"
            )
            return "detect"
        has_spans |= bool(document.mentions)
    if has_spans:
        note(
            f"{corpus} has spans and no chains, so those are linked; --mentions detect finds others"
        )
    return "gold" if has_spans else "detect"


def resolve(options: Namespace) -> None:
    """Predict chains one document at a time, so that memory does not grow with the input."""
    plain = plain_files(options.input)
    _check_outputs(options, plain)
    if plain and options.mentions == "gold":
        raise CorefAdaptError(f"{options.input}: plain text has no mentions; use --mentions detect")
    model = load_model(options.model).with_guidelines(
        options.types, options.singletons, options.like
    )
    mentions = options.mentions or ("detect" if plain else _default_mentions(options.input))
    # The other methods parse in any case. Parsing first lets the output have their trees.
    documents = read_input(options.input, plain, model.method != "neural", options.speakers)
    documents = documents if options.any_language else in_language(documents, model.is_multilingual)
    found: list[int] = []

    with ExitStack() as stack:
        explain = _json_lines(options.explain, stack) if options.explain else None
        links = _json_lines(options.links, stack) if options.links else None

        def resolved() -> Iterator[Pair]:
            for document in track(read_ahead(model, documents), "Resolving"):
                about = {"document": document.name}
                if explain:
                    explain(about | model.explain(document, mentions, any_language=True))
                if links:
                    links(about | {"links": model.links(document, mentions, any_language=True)})
                predicted = model.resolve(document, mentions, any_language=True)
                found.append(len(predicted.mentions))
                yield document if has_chain(document) else None, predicted

        write_pairs(resolved(), options.output, options.format)
    if mentions == "gold" and not any(found):
        note(f"{options.input} marks no mentions, so none was linked; use --mentions detect")
    how = "found" if mentions == "detect" else "given"
    print(f"Wrote {options.output}: {sum(found):,} {how} mentions in {len(found):,} document(s)")
