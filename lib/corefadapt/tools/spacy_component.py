"""The spaCy component: `nlp.add_pipe("corefadapt")`. spaCy finds it by an entry point."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span

from corefadapt.data.document import Mention
from corefadapt.errors import note

if TYPE_CHECKING:
    from corefadapt.resolvers.model import Model

_FILE = "corefadapt.model"
_DEFAULTS = {
    "model": "english",
    "prefix": "coref",
    "types": None,
    "singletons": None,
    "speakers": True,
    "any_language": False,
}


# The library is imported in the methods: spaCy loads this module whether or not it is used.
class Component:
    """Puts every mention in the span group PREFIX_mentions, and chains in PREFIX_clusters_N.

    A span's label is its entity's type. The model is read on first use, so a stored pipeline
    needs only its own copy.
    """

    def __init__(self, source: str, prefix: str, stated: dict[str, Any], reading: dict[str, Any]):
        self.source, self.prefix, self.stated, self.reading = source, prefix, stated, reading

    @cached_property
    def _loaded(self) -> "Model":
        from corefadapt.resolvers.model import load_model

        return load_model(self.source).with_guidelines(**self.stated)

    def __call__(self, doc: Doc) -> Doc:
        groups = self._chains(doc) if doc.text.strip() else []
        for stale in [key for key in doc.spans if key.startswith(f"{self.prefix}_clusters_")]:
            del doc.spans[stale]
        doc.spans[f"{self.prefix}_mentions"] = sorted(span for group in groups for span in group)
        for number, group in enumerate((group for group in groups if len(group) > 1), 1):
            doc.spans[f"{self.prefix}_clusters_{number}"] = group
        return doc

    def to_disk(self, path: Path, exclude: Iterable[str] = ()) -> None:
        self._loaded.save(Path(path, _FILE))

    def from_disk(self, path: Path, exclude: Iterable[str] = ()) -> Self:
        from corefadapt.resolvers.model import load_model

        self._loaded = load_model(Path(path, _FILE)).with_guidelines(**self.stated)
        return self

    def _chains(self, doc: Doc) -> list[list[Span]]:
        from corefadapt.data.annotate.language import NotEnglish

        try:
            found = self._loaded.resolve(doc, **self.reading)
        except NotEnglish as error:
            note(f"passed over {doc.text[:40]!r}:{str(error).partition(':')[2]}")
            return []
        types = dict(zip(found.mentions, found.types, strict=False))
        starts = {token.idx: token.i for token in doc}

        def span(mention: Mention) -> Span:
            first, last = (
                starts[found.text.offsets[at][0]] for at in (mention.start, mention.end - 1)
            )
            return Span(doc, first, last + 1, types.get(mention, ""))

        return [list(map(span, chain)) for chain in found.chains()]


@Language.factory("corefadapt", default_config=_DEFAULTS)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    prefix: str,
    types: list[str] | str | None,
    singletons: str | None,
    speakers: bool,
    any_language: bool,
) -> Component:
    """The settings are those of `load_model`, `Model.with_guidelines` and `Model.resolve`."""
    from corefadapt.resolvers.model import model_path

    stated = {"types": types, "singletons": singletons}
    component = Component(
        model, prefix, stated, {"speakers": speakers, "any_language": any_language}
    )
    if model_path(model).is_file():
        _ = component._loaded  # An unknown type is refused now.
    return component
