"""The labelling page as one piece of HTML, with its documents and its code inside."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from corefadapt.data.document import Document, Text
from corefadapt.data.formats import to_record
from corefadapt.data.guidelines import Guidelines
from corefadapt.errors import CorefAdaptError
from corefadapt.report.chains import HEAD, HUES, asset, hue, new_speaker
from corefadapt.report.wording import printed, space_before
from corefadapt.tools.editor.drafts import Draft

# A longer document is slow to edit, and a fuller page would outgrow the browser's store.
MOST_WORDS, MOST_WORDS_A_PAGE = 20_000, 100_000
GUM_TYPES = (
    "person", "place", "organization", "object", "event", "time", "substance", "animal", "plant",
    "abstract",
)  # fmt: skip
# An edit redraws whole rows, so a sentence that never ends is cut into several.
_WORDS_A_ROW = 200
_BLANK_LINE = re.compile(r"\n\s*\n")
_FOLDER = Path(__file__).parent
_SINGLETONS = {
    None: "",
    "keep": "Mark an entity even if it is mentioned only once.",
    "drop": "Leave out an entity that is mentioned only once.",
}


def within_limits(documents: Iterable[Document]) -> Iterator[Document]:
    """The documents, until one of them or their sum is too long for a page."""
    total = 0
    for document in documents:
        size = len(document.text.words)
        total += size
        if size > MOST_WORDS:
            raise CorefAdaptError(
                f"{document.name}: {size:,} words, and the labelling page takes {MOST_WORDS:,} in "
                "a document; split it into shorter files"
            )
        if total > MOST_WORDS_A_PAGE:
            raise CorefAdaptError(
                f"the documents pass {MOST_WORDS_A_PAGE:,} words at {document.name}, and a "
                "labelling page takes no more; share them among several pages"
            )
        yield document


def labelling_page(
    drafts: Sequence[Draft],
    file_name: str,
    guidelines: Guidelines,
    types: Sequence[str] = (),
    sides: Sequence[str] = (),
) -> str:
    """The page, which saves as `file_name`.

    It offers the types of the `guidelines`, or else these `types`, and always the documents' own.
    `sides` name the two labellings that the drafts' disputes are between.
    """
    documents = [_source(draft) for draft in drafts]
    # Stored drafts are found by the page's digest, so a field that older pages lack stays out.
    records = [{k: v for k, v in s["record"].items() if k != "drafted"} for s in documents]
    own = sorted({kind for draft in drafts for kind in draft.document.types} - {""})
    stated = f"Mark only these types: {', '.join(guidelines.types)}. " * bool(guidelines.types)
    data = {
        "documents": documents,
        "digest": _digest([records, [d.disputes for d in drafts]] if sides else records),
        "sides": sides,
        "file_name": file_name,
        "types": list(dict.fromkeys([*(guidelines.types or types or GUM_TYPES), *own])),
        "guidelines": (stated + _SINGLETONS[guidelines.singletons]).strip(),
        "drops_singletons": guidelines.singletons == "drop",
        "hues": [hue(number) for number in range(HUES)],
    }
    # Without a "<", no text can end the script or open a comment in it.
    inert = json.dumps(data, separators=(",", ":")).replace("<", r"\u003c")
    style, body = ((_FOLDER / name).read_text("utf-8") for name in ("editor.css", "body.html"))
    return (
        f'{HEAD}<meta name="generator" content="corefadapt label">'
        f"<title>Labelling</title>\n<style>{asset('chains.css')}{style}</style></head>\n<body>{body}"
        f'<script id="data" type="application/json">{inert}</script>\n{_scripts()}</body></html>\n'
    )


def _scripts() -> str:
    """The modules, as data addresses in an import map so that nothing is built or fetched."""
    imports = {}
    for file in sorted(_FOLDER.glob("*/*.mjs")):
        name, code = f"{file.parent.name}/{file.name}", file.read_text(encoding="utf-8")
        # Nothing is relative to a data address.
        code = code.replace('from "./', f'from "{file.parent.name}/').replace('from "../', 'from "')
        imports[name] = "data:text/javascript," + quote(f"{code}//# sourceURL={name}")
    return (
        f'<script type="importmap">{json.dumps({"imports": imports})}</script>\n'
        '<script type="module">import "view/main.mjs";</script>'
    )


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def _source(draft: Draft) -> dict[str, Any]:
    """A document as `Source` in types.d.ts describes it."""
    text = printed(draft.document.text)
    record = to_record(draft.document)
    # A file name that is not UTF-8 can reach here as a document's name.
    record["doc_key"] = record["doc_key"].encode(errors="backslashreplace").decode()
    return {
        "record": record,
        "digest": _digest([record["doc_key"], text.words]),
        "spaces": [
            re.sub(r"\s+", " ", space_before(text, word)) if word > start else " "
            for start, end in text.sentences()
            for word in range(start, end)
        ],
        "rows": list(_rows(text)),
        "doubts": [doubt._asdict() for doubt in draft.doubts],
        "disputes": draft.disputes,
    }


def _rows(text: Text) -> Iterator[dict[str, Any]]:
    for first, end in text.sentences():
        for start in range(first, end, _WORDS_A_ROW):
            yield {
                "start": start,
                "end": min(end, start + _WORDS_A_ROW),
                "speaker": new_speaker(text, start),
                "opens_paragraph": start > 0
                and bool(_BLANK_LINE.search(space_before(text, start))),
            }
