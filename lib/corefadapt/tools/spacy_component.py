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


# The library is imported in the methods: spaCy loads this module whether or not it is used.
class Component:
    """Puts every mention in the span group PREFIX_mentions, and chains in PREFIX_clusters_N.

    A span's label is its entity's type. The model is read on first use, so a stored pipeline
    needs only its own copy. The settings are those of `load_model`, `Model.with_guidelines` and
    `Model.resolve`.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str = "english",
        prefix: str = "coref",
        types: list[str] | str | None = None,
        singletons: str | None = None,
        speakers: bool = True,
        any_language: bool = False,
        like: str | None = None,
    ):
        from corefadapt.resolvers.model import model_path

        self.source = model
        self.prefix, self.stated = prefix, (types, singletons, like)
        self.reading: dict[str, Any] = {"speakers": speakers, "any_language": any_language}
        if model_path(model).is_file():
            _ = self._loaded  # An unknown type is refused now.

    @cached_property
    def _loaded(self) -> "Model":
        return self._load(self.source)

    def _load(self, source: str | Path) -> "Model":
        from corefadapt.resolvers.model import load_model

        return load_model(source).with_guidelines(*self.stated)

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
        self._loaded = self._load(Path(path, _FILE))
        return self

    def _chains(self, doc: Doc) -> list[list[Span]]:
        from corefadapt.data.annotate.language import OtherLanguage

        try:
            found = self._loaded.resolve(doc, **self.reading)
        except OtherLanguage as error:
            note(f"passed over {doc.text[:40]!r}:{str(error).partition(':')[2]}")
            return []
        types = dict(zip(found.mentions, found.types, strict=False))

        def span(mention: Mention) -> Any:  # Never None, as the words are its own tokens.
            return doc.char_span(*found.text.characters(mention), types.get(mention, ""))

        return [list(map(span, chain)) for chain in found.chains()]


make_component = Language.factory("corefadapt", func=Component)
