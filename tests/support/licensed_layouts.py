"""The project's own documents, written in the layouts of the licensed corpora.

These writers share no code with the readers. They follow the DTDs and task definitions.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from corefadapt.data.document import Document


def _save(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def _running_text(document: Document, offset: int) -> tuple[str, list[tuple[int, int]]]:
    """One paragraph for each sentence, and the first and last character of each word."""
    text, places = "", []
    for start, end in document.text.sentences():
        for word in map(escape, document.text.words[start:end]):
            places.append((offset + len(text), offset + len(text) + len(word) - 1))
            text += word + " "
        text = text[:-1] + "\n\n"
    return text, places


def write_ace_document(folder: Path, document: Document, year: int = 2005) -> Path:
    """Write `NAME.sgm` and its annotation, and return the latter. A head is the last word."""
    name = document.name
    header = f"\n {name} \n NEWS STORY \n\n\n"
    body, places = _running_text(document, len(header))
    _save(
        folder / f"{name}.sgm",
        f'<DOC>\n<DOCID> {name} </DOCID>\n<DOCTYPE SOURCE="own"> NEWS STORY </DOCTYPE>\n'
        f"<BODY>\n<TEXT>\n{body}</TEXT>\n</BODY>\n</DOC>\n",
    )

    def sequence(first_word: int, last_word: int) -> str:
        start, end = places[first_word][0], places[last_word][1]
        quoted = (header + body)[start : end + 1]
        if year == 2005:
            return f'<charseq START="{start}" END="{end}">{quoted}</charseq>'
        offsets = f"<start>{start}</start><end>{end}</end>"
        return f'<charseq><!-- string = "{quoted}" -->{offsets}</charseq>'

    lines = ['<?xml version="1.0"?>', '<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">']
    lines += [f'<source_file URI="{name}.sgm">', f'<document DOCID="{name}">']
    for number, chain in enumerate(document.chains()):
        lines.append(f'<entity ID="E{number}" TYPE="PER">')
        for start, end, _ in chain:
            lines.append(f'<entity_mention ID="E{number}-{start}-{end}">')
            lines.append(f"<extent>{sequence(start, end - 1)}</extent>")
            lines += [f"<head>{sequence(end - 1, end - 1)}</head>", "</entity_mention>"]
        lines.append("</entity>")
    ending = "apf.xml" if year == 2005 else "sgm.tmx.rdc.xml"
    return _save(
        folder / f"{name}.{ending}", "\n".join([*lines, "</document>", "</source_file>\n"])
    )


def write_ace2005(root: Path, sizes: Mapping[str, int], documents: Sequence[Document]) -> Path:
    """Write `sizes[domain]` documents for each domain, reusing `documents` under new names."""
    supply = cycle(documents)
    for domain, size in sizes.items():
        folder = root / "data" / "English" / domain / "timex2norm"
        for number in range(size):
            write_ace_document(folder, replace(next(supply), name=f"{domain}_{number:04d}"))
    return root


def write_muc6(path: Path, documents: Iterable[Document]) -> Path:
    """Write one file in which each mention refers to the previous one of its chain."""
    return _save(path, "".join(map(_muc_document, documents)))


def _muc_document(document: Document) -> str:
    words = [escape(word) for word in document.text.words]
    opening = [""] * len(words)
    latest = {}
    for index, (start, end, _) in enumerate(document.mentions):
        label = document.labels[index]
        link = f' TYPE="IDENT" REF="{latest[label]}"' if label in latest else ""
        opening[start] += f'<COREF ID="{index}"{link}>'
        words[end - 1] += "</COREF>"
        latest[label] = index
    tagged = [before + word for before, word in zip(opening, words, strict=True)]
    body = "".join(f"<s> {' '.join(tagged[a:b])} </s>\n" for a, b in document.text.sentences())
    return f"<DOC>\n<DOCNO> {document.name} </DOCNO>\n<TXT>\n<p>\n{body}</p>\n</TXT>\n</DOC>\n"


def write_mmax2(folder: Path, document: Document) -> Path:
    """Write the words, and levels for chains and sentences, as ARRAU has them."""

    def level(name: str, attributes: list[str]) -> None:
        rows = [f'<markable id="markable_{n}" {text}/>\n' for n, text in enumerate(attributes)]
        _save(
            folder / "markables" / f"{document.name}_{name}_level.xml",
            '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE markables SYSTEM "markables.dtd">\n'
            f'<markables xmlns="www.eml.org/NameSpaces/{name}">\n{"".join(rows)}</markables>\n',
        )

    def span(pieces: list[tuple[int, int]]) -> str:
        return "span=" + quoteattr(",".join(f"word_{a + 1}..word_{b}" for a, b in pieces))

    marked = zip(document.mentions, document.labels, strict=True)
    level("coref", [f'{span(m.pieces())} coref_set="set_{label}"' for m, label in marked])
    level("sentence", [span([sentence]) for sentence in document.text.sentences()])
    words = enumerate(document.text.words, 1)
    rows = "".join(f'<word id="word_{n}">{escape(word)}</word>\n' for n, word in words)
    return _save(
        folder / "Basedata" / f"{document.name}_words.xml",
        f'<?xml version="1.0" encoding="UTF-8"?>\n<words>\n{rows}</words>\n',
    )


def write_conll_ua(path: Path, documents: Iterable[Document]) -> Path:
    """Write space-padded rows. Pieces of mentions must not cross."""
    lines = ["# global.columns = ID FORM LEMMA IDENTITY BRIDGING NOM_SEM"]
    for document in documents:
        opening, closing = ([""] * len(document.text.words) for _ in range(2))
        pieces = [(a, -b, n) for n, m in enumerate(document.mentions) for a, b in m.pieces()]
        for start, negated_end, index in sorted(pieces):
            opening[start] += f"(EntityID={document.labels[index]}|MarkableID=m{index}"
            closing[-negated_end - 1] += ")"
        lines.append(f"# newdoc id = {document.name}")
        for start, end in document.text.sentences():
            for word in range(start, end):
                cell = opening[word] + closing[word] or "_"
                lines.append(f"{word + 1:<5} {document.text.words[word]}  _  {cell}  _  _")
            lines.append("")
    return _save(path, "\n".join(lines) + "\n")
