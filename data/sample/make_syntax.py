"""Write syntax.jsonl, the sample corpus's automatic syntax. This needs spaCy's English model."""

import json
from dataclasses import asdict
from pathlib import Path

from corefadapt.data.annotate import ensure_syntax
from corefadapt.data.formats.inline import parse
from corefadapt.runtime.files import replacing

FOLDER = Path(__file__).parent


def main() -> None:
    documents = [
        parse(path.read_text(encoding="utf-8"), path.stem, path.parent.name)
        for path in sorted(FOLDER.glob("*/*.coref"))
    ]
    records = [
        {"name": d.name, "words": d.text.words}
        | asdict(d.text.syntax)
        | {"entity_tags": d.text.entity_tags}
        for d in ensure_syntax(documents, "spacy")
    ]
    lines = [json.dumps(record, separators=(",", ":")) + "\n" for record in records]
    with replacing(FOLDER / "syntax.jsonl") as scratch:
        scratch.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
