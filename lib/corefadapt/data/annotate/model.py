"""Finding, loading and running spaCy's English model."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import Any

from corefadapt.data.annotate.tree import Tree
from corefadapt.data.annotate.universal import to_universal
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.files import expanded

_PACKAGE = "en_core_web_sm"
_VARIABLE = "COREFADAPT_SPACY_MODEL"
# The parser's memory grows with the words in a batch, and its speed levels off near here.
_BATCH_WORDS = 2000
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}

INSTALL_ADVICE = f"run `pip install spacy` and `python -m spacy download {_PACKAGE}`"


def find_model() -> Path | None:
    """The model's folder, or None if it or spaCy is not installed. Neither is imported."""
    if util.find_spec("spacy") is None:
        return None
    if named := os.environ.get(_VARIABLE):
        folder = _with_config(expanded(named))
        if folder is None:
            raise CorefAdaptError(
                f"{_VARIABLE} is {named}, which holds no spaCy model; name the folder with "
                "config.cfg and meta.json in it, or unset the variable"
            )
        return folder
    package = util.find_spec(_PACKAGE)
    return _with_config(Path(package.origin).parent) if package and package.origin else None


def _with_config(folder: Path) -> Path | None:
    """An installed package keeps the model one level down."""
    configs = [*folder.glob("config.cfg"), *sorted(folder.glob("*/config.cfg"))]
    return next((c.parent for c in configs if c.with_name("meta.json").is_file()), None)


def installed_model() -> str:
    """The model's name and version, or nothing."""
    folder = find_model()
    about = json.loads((folder / "meta.json").read_bytes()) if folder else None
    return f"{about['lang']}_{about['name']} {about['version']}" if about else ""


def model_version(folder: Path) -> tuple[str, bytes]:
    """What decides the model's output, found without loading it."""
    return metadata.version("spacy"), (folder / "meta.json").read_bytes()


@cache
def load_model(folder: Path) -> Any:
    import spacy

    try:
        model = spacy.load(folder)
    except (OSError, ValueError) as error:
        raise CorefAdaptError(
            f"{folder}: spaCy cannot load this model ({error}); {INSTALL_ADVICE}"
        ) from error
    if model.lang != "en" or not {"tagger", "parser"} <= set(model.pipe_names):
        raise CorefAdaptError(
            f"{folder}: this is not an English model with a tagger and a parser; {INSTALL_ADVICE}"
        )
    return model


def _tree(parsed: Any) -> Tree:
    return Tree(
        words=[token.text for token in parsed],
        lemmas=[token.lemma_ or token.text for token in parsed],
        upos=[token.pos_ if token.pos_ not in ("", "SPACE") else "X" for token in parsed],
        xpos=[token.tag_ for token in parsed],
        feats=[str(token.morph) or "_" for token in parsed],
        heads=[-1 if token.head.i == token.i else token.head.i for token in parsed],
        relations=["ROOT" if token.head.i == token.i else token.dep_ for token in parsed],
        entity_tags=[token.ent_type_ for token in parsed],
    )


def parse(folder: Path, sentences: Iterable[Sequence[str]]) -> Iterator[Tree]:
    """A UD tree over each sentence's own words."""
    model = load_model(folder)
    from spacy.tokens import Doc
    from spacy.training.batchers import minibatch_by_words

    for batch in minibatch_by_words(sentences, _BATCH_WORDS):
        inputs = [
            Doc(
                model.vocab,
                words=[_BRACKETS.get(word, word.strip() or "_") for word in words],
                sent_starts=[place == 0 for place in range(len(words))],
            )
            for words in batch
        ]
        for parsed in model.pipe(inputs, batch_size=len(inputs)):
            yield to_universal(_tree(parsed))
